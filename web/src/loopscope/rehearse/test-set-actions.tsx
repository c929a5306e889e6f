import { useNavigate } from '@tanstack/react-router';
import { Download, Pencil, Play, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { mutate, query } from '../../api/client.ts';
import {
  DeleteTestSetDocument,
  RehearsalStartDocument,
  RenameTestSetDocument,
  StartRehearsalDocument,
  type TestSetQuery,
} from '../../generated/graphql.ts';
import { refresh } from '../../live/use-load.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/fields.tsx';
import type { FormValues } from '../../ui/form.tsx';
import { ActionsMenu, MenuItem } from '../../ui/menu.tsx';
import { common } from '../../ui/strings.ts';
import { attempt } from '../../ui/toasts.tsx';
import { exportRuns } from './export-runs.ts';
import { t } from './strings.ts';
import { VariationFields, variationOf } from './variation-fields.tsx';

type TestSet = TestSetQuery['testSet'];

/** New instructions start from those of the agent in `runId`. */
export function RehearseButton({ setId, runId }: { setId: string; runId: string }) {
  const navigate = useNavigate({ from: '/loopscope/tests/$setId' });
  const [instructions, setInstructions] = useState<string>();
  const open = async () =>
    setInstructions((await query(RehearsalStartDocument, { id: runId })).run.agent.instructions);
  const start = async (values: FormValues) => {
    const { startRehearsal } = await mutate(StartRehearsalDocument, {
      input: { setId, ...variationOf(values) },
    });
    refresh('test-set');
    await navigate({ search: { rehearsal: startRehearsal.id }, replace: true });
  };
  return (
    <>
      <Button variant="primary" onClick={() => attempt(open())}>
        <Play className="size-3.5" />
        {t('rehearse')}
      </Button>
      {instructions !== undefined && (
        <FormDialog
          title={t('rehearse')}
          description={t('replayHint')}
          submitLabel={t('rehearse')}
          onSubmit={start}
          onClose={() => setInstructions(undefined)}
        >
          <VariationFields instructions={instructions} />
        </FormDialog>
      )}
    </>
  );
}

export function TestSetMenu({ set: { id, name, cases } }: { set: TestSet }) {
  const navigate = useNavigate();
  const [dialog, setDialog] = useState<'rename' | 'delete'>();
  const close = () => setDialog(undefined);
  const runIds = cases.map(({ runId }) => runId);
  const rename = async (values: FormValues) => {
    await mutate(RenameTestSetDocument, { id, name: values.text('name') });
    refresh('test-set');
  };
  const remove = async () => {
    await mutate(DeleteTestSetDocument, { id });
    await navigate({ to: '/loopscope/tests' });
  };
  return (
    <>
      <ActionsMenu name={name}>
        <MenuItem icon={Pencil} onClick={() => setDialog('rename')}>
          {common('rename')}
        </MenuItem>
        <MenuItem
          icon={Download}
          onClick={runIds.length > 0 ? () => attempt(exportRuns(name, runIds)) : undefined}
        >
          {t('exportJson')}
        </MenuItem>
        <MenuItem icon={Trash2} danger onClick={() => setDialog('delete')}>
          {common('delete')}
        </MenuItem>
      </ActionsMenu>
      {dialog === 'rename' && (
        <FormDialog
          title={common('rename')}
          submitLabel={common('save')}
          onSubmit={rename}
          onClose={close}
        >
          <TextField name="name" label={common('name')} defaultValue={name} required />
        </FormDialog>
      )}
      {dialog === 'delete' && (
        <FormDialog
          title={common('deleteNamed', { name })}
          description={t('deleteSetHint')}
          look="danger"
          submitLabel={common('delete')}
          onSubmit={remove}
          onClose={close}
        />
      )}
    </>
  );
}
