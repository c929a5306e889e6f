import { useQuery } from '@apollo/client/react';
import { Cpu, Pencil, PlugZap, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { mutate } from '../api/client.ts';
import { Rows, Section } from '../frame/page.tsx';
import {
  DeleteModelDocument,
  ModelSettingsDocument,
  type ModelFragment,
  type ModelSettingsQuery,
} from '../generated/graphql.ts';
import { EmbeddingSection } from '../search/embedding-section.tsx';
import { useViewer } from '../session/viewer.ts';
import { SettingsPage } from '../settings/settings-page.tsx';
import { Button } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { Badge, Spinner } from '../ui/marks.tsx';
import { ActionsMenu, MenuItem } from '../ui/menu.tsx';
import { Notice } from '../ui/notice.tsx';
import { EmptyState, Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { ModelDialog } from './model-dialog.tsx';
import { ModelRoutes } from './model-routes.tsx';
import { t } from './strings.ts';
import { useModelTest } from './use-model-test.ts';
import { isScripted } from './use-models.ts';

function ModelRow({
  model,
  modelProviders,
  defaultModel,
}: ModelSettingsQuery & { model: ModelFragment }) {
  const { id, model: name } = model;
  const test = useModelTest();
  const [dialog, setDialog] = useState<'edit' | 'delete' | null>(null);
  const close = () => setDialog(null);
  const provider = modelProviders.find((preset) => preset.id === model.provider)?.label;
  return (
    <div>
      <div className="row gap-3 py-2.5 pl-4">
        {test.isRunning ? <Spinner /> : <Cpu className="text-muted" />}
        <div className="min-w-0 flex-1">
          <p className="truncate font-medium">{name}</p>
          <p className="truncate text-xs text-muted">
            {provider ?? model.provider} · {t(model.scope)}
          </p>
        </div>
        {isScripted(model) && <Badge tone="warning">{t('scripted')}</Badge>}
        {id === defaultModel?.id && <Badge>{t('default')}</Badge>}
        <ActionsMenu name={name}>
          <MenuItem icon={PlugZap} onClick={() => test.run({ id })}>
            {t('test')}
          </MenuItem>
          {model.editable && (
            <MenuItem icon={Pencil} onClick={() => setDialog('edit')}>
              {common('edit')}
            </MenuItem>
          )}
          {model.editable && (
            <MenuItem icon={Trash2} danger onClick={() => setDialog('delete')}>
              {common('delete')}
            </MenuItem>
          )}
        </ActionsMenu>
      </div>
      {test.verdict && (
        <div className="px-3 pb-3">
          <Notice {...test.verdict} />
        </div>
      )}
      {dialog === 'edit' && (
        <ModelDialog providers={modelProviders} model={model} onClose={close} />
      )}
      {dialog === 'delete' && (
        <FormDialog
          look="danger"
          title={common('deleteNamed', { name })}
          description={t('deleteHint')}
          submitLabel={common('delete')}
          onSubmit={() => mutate(DeleteModelDocument, { id }, [ModelSettingsDocument])}
          onClose={close}
        />
      )}
    </div>
  );
}

function ModelList(settings: ModelSettingsQuery) {
  const [isAdding, setAdding] = useState(false);
  const hasModels = settings.models.length > 0;
  const addButton = (
    <Button variant="primary" onClick={() => setAdding(true)}>
      <Plus />
      {t('add')}
    </Button>
  );
  return (
    <>
      <Section title={t('models')} description={t('modelsHint')} action={hasModels && addButton}>
        {hasModels ? (
          <Rows>
            {settings.models.map((model) => (
              <ModelRow key={model.id} model={model} {...settings} />
            ))}
          </Rows>
        ) : (
          <div className="panel">
            <EmptyState icon={Cpu} title={t('empty')} description={t('emptyHint')}>
              {addButton}
            </EmptyState>
          </div>
        )}
      </Section>
      {hasModels && <ModelRoutes {...settings} />}
      {isAdding && (
        <ModelDialog providers={settings.modelProviders} onClose={() => setAdding(false)} />
      )}
    </>
  );
}

export function ModelsPage() {
  const { isAdmin } = useViewer();
  return (
    <SettingsPage>
      <Loaded result={useQuery(ModelSettingsDocument)}>
        {(settings) => <ModelList {...settings} />}
      </Loaded>
      {isAdmin && <EmbeddingSection />}
    </SettingsPage>
  );
}
