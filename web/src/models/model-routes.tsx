import { useState } from 'react';
import { mutate } from '../api/client.ts';
import { Rows, Section } from '../frame/page.tsx';
import {
  ModelSettingsDocument,
  SetModelRouteDocument,
  type ModelPurpose,
  type ModelScope,
  type ModelSettingsQuery,
} from '../generated/graphql.ts';
import { Select } from '../ui/fields.tsx';
import { attempt } from '../ui/toasts.tsx';
import { narrowestFirst, useScopes } from './scopes.ts';
import { t } from './strings.ts';
import { modelOptions } from './use-models.ts';

const purposes: ModelPurpose[] = ['ORDINARY', 'QUICK', 'LONG'];

export function ModelRoutes({ models, modelRoutes }: ModelSettingsQuery) {
  const scopes = useScopes();
  const [scope, setScope] = useState<ModelScope>(scopes.usual);
  const options = modelOptions(
    models.filter((model) => narrowestFirst.indexOf(model.scope) >= narrowestFirst.indexOf(scope)),
  );
  const row = (purpose: ModelPurpose) => {
    const route = modelRoutes.find((other) => other.scope === scope && other.purpose === purpose);
    const modelId = route?.model.id ?? '';
    const fallbackId = route?.fallback?.id ?? '';
    const set = (first: string, second: string) => {
      const input = {
        scope,
        purpose,
        modelId: first || null,
        fallbackId: (first && first !== second && second) || null,
      };
      attempt(mutate(SetModelRouteDocument, { input }, [ModelSettingsDocument]));
    };
    return (
      <div
        key={purpose}
        className="grid grid-cols-2 items-center gap-2 px-4 py-3 sm:grid-cols-[1.3fr_1fr_1fr]"
      >
        <div className="max-sm:col-span-2">
          <p className="font-medium">{t(purpose)}</p>
          <p className="text-xs text-muted">{t(`${purpose}Hint`)}</p>
        </div>
        <Select
          aria-label={t('firstChoice', { purpose: t(purpose) })}
          options={[{ value: '', label: t('automatic') }, ...options]}
          value={modelId}
          onChange={(id) => set(id, fallbackId)}
        />
        <Select
          aria-label={t('fallback', { purpose: t(purpose) })}
          disabled={!route}
          options={[
            { value: '', label: t('noFallback') },
            ...options.filter(({ value }) => value !== modelId),
          ]}
          value={fallbackId}
          onChange={(id) => set(modelId, id)}
        />
      </div>
    );
  };
  const scopePicker = scopes.options.length > 1 && (
    <span className="shrink-0">
      <Select
        quiet
        aria-label={t('routeScope')}
        options={scopes.options}
        value={scope}
        onChange={setScope}
      />
    </span>
  );
  return (
    <Section title={t('routes')} description={t('routesHint')} action={scopePicker}>
      <Rows>{purposes.map(row)}</Rows>
    </Section>
  );
}
