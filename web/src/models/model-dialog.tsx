import { useId, useState } from 'react';
import { mutate } from '../api/client.ts';
import {
  CreateModelDocument,
  ModelSettingsDocument,
  UpdateModelDocument,
  type ModelFragment,
  type ModelScope,
  type ProviderFragment,
} from '../generated/graphql.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { FieldGrid, SelectField, TextField } from '../ui/fields.tsx';
import type { FormValues } from '../ui/form.tsx';
import { Notice } from '../ui/notice.tsx';
import { common } from '../ui/strings.ts';
import { ModelSettingsFields, readSettings } from './model-settings-fields.tsx';
import { useScopes } from './scopes.ts';
import { t } from './strings.ts';
import { TestButton } from './test-button.tsx';
import { useModelTest } from './use-model-test.ts';

function readModel(values: FormValues) {
  return {
    provider: values.text('provider'),
    model: values.text('model').trim(),
    baseUrl: values.optional('baseUrl'),
    apiKey: values.optional('apiKey') ?? undefined,
    settings: readSettings(values),
  };
}

/** The fields that depend on the provider. Key them by it, so that a key never follows a change. */
function ProviderFields({
  provider,
  saved,
}: {
  provider: ProviderFragment;
  saved?: ModelFragment;
}) {
  const listId = useId();
  // A hosted provider's address is rarely changed. A local server's usually is.
  const isHosted = provider.needsKey && provider.baseUrl !== null;
  const address = (
    <TextField
      label={t('baseUrl')}
      name="baseUrl"
      type="url"
      placeholder={provider.baseUrl ?? 'https://…/v1'}
      defaultValue={saved?.baseUrl ?? ''}
      required={!provider.baseUrl}
    />
  );
  return (
    <>
      {!isHosted && address}
      <TextField
        label={t('apiKey')}
        name="apiKey"
        type="password"
        autoComplete="new-password"
        required={provider.needsKey && !saved?.hasKey}
        placeholder={saved?.hasKey ? t('keyKept') : provider.needsKey ? '' : t('optional')}
      />
      <TextField
        label={t('model')}
        name="model"
        list={listId}
        autoComplete="off"
        defaultValue={saved?.model ?? provider.suggestedModels[0]}
        required
      />
      <datalist id={listId}>
        {provider.suggestedModels.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </datalist>
      <ModelSettingsFields settings={saved?.settings}>{isHosted && address}</ModelSettingsFields>
    </>
  );
}

interface ModelDialogProps {
  providers: ProviderFragment[];
  /** Left out to add one. */
  model?: ModelFragment;
  onClose: () => void;
}

export function ModelDialog({ providers, model, onClose }: ModelDialogProps) {
  const scopes = useScopes();
  const test = useModelTest();
  const [scope, setScope] = useState<ModelScope>(model?.scope ?? scopes.usual);
  const [providerId, setProviderId] = useState(model?.provider ?? providers[0]?.id);
  const provider = providers.find(({ id }) => id === providerId);
  const save = (values: FormValues) =>
    model
      ? mutate(UpdateModelDocument, { input: { id: model.id, ...readModel(values) } }, [
          ModelSettingsDocument,
        ])
      : mutate(CreateModelDocument, { input: { scope, ...readModel(values) } }, [
          ModelSettingsDocument,
        ]);
  const testButton = (
    <TestButton
      isRunning={test.isRunning}
      onTest={(values) => test.run({ id: model?.id, ...readModel(values) })}
    />
  );
  return (
    <FormDialog
      title={t(model ? 'edit' : 'add')}
      submitLabel={common('save')}
      actions={testButton}
      onSubmit={save}
      onClose={onClose}
    >
      <div className="contents" onChange={test.clear}>
        <FieldGrid>
          <SelectField
            label={t('provider')}
            name="provider"
            options={providers.map(({ id, label }) => ({ value: id, label }))}
            value={providerId}
            onChange={setProviderId}
          />
          <SelectField
            label={t('scope')}
            options={scopes.options}
            value={scope}
            onChange={setScope}
            disabled={Boolean(model)}
          />
        </FieldGrid>
        {provider && (
          <ProviderFields
            key={provider.id}
            provider={provider}
            saved={model?.provider === provider.id ? model : undefined}
          />
        )}
      </div>
      {test.verdict && <Notice {...test.verdict} />}
    </FormDialog>
  );
}
