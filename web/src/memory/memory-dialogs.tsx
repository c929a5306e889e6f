import { mutate } from '../api/client.ts';
import { CreateMemoryDocument, type MemoryFragment } from '../generated/graphql.ts';
import { useProjects } from '../projects/use-projects.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { FieldGrid, optionsOf, SelectField, TextAreaField, TextField } from '../ui/fields.tsx';
import type { FormValues } from '../ui/form.tsx';
import { common } from '../ui/strings.ts';
import { forgetMemory, KINDS, refreshMemories, updateMemory } from './memory-data.ts';
import { t } from './strings.ts';

function beliefIn({ text }: FormValues) {
  return { content: text('content'), kind: KINDS.find((kind) => kind === text('kind')) };
}

function ContentField({ memory }: { memory?: MemoryFragment }) {
  return (
    <TextAreaField
      label={t('content')}
      name="content"
      required
      maxLength={1000}
      defaultValue={memory?.content}
    />
  );
}

function KindField({ memory }: { memory?: MemoryFragment }) {
  const options = optionsOf(KINDS, (kind) => t(kind));
  return (
    <SelectField label={t('kind')} name="kind" options={options} defaultValue={memory?.kind} />
  );
}

export function AddMemoryDialog({ onClose }: { onClose: () => void }) {
  const projects = useProjects().data ?? [];
  const owners = [
    ...optionsOf(['PERSON', 'TEAM'] as const, (scope) => t(scope)),
    ...projects.map(({ id, name }) => ({ value: id, label: name })),
  ];
  const add = async (values: FormValues) => {
    const owner = values.text('owner');
    const projectId = projects.find(({ id }) => id === owner)?.id;
    const input = { ...beliefIn(values), team: owner === 'TEAM', projectId };
    await mutate(CreateMemoryDocument, { input });
    refreshMemories();
  };
  return (
    <FormDialog title={t('add')} submitLabel={common('save')} onSubmit={add} onClose={onClose}>
      <ContentField />
      <FieldGrid>
        <KindField />
        <SelectField label={t('scope')} name="owner" options={owners} />
      </FieldGrid>
    </FormDialog>
  );
}

type Props = { memory: MemoryFragment; onClose: () => void };

export function EditMemoryDialog({ memory, onClose }: Props) {
  const save = (values: FormValues) =>
    updateMemory({ id: memory.id, ...beliefIn(values), scene: values.text('scene') });
  return (
    <FormDialog
      title={t('editMemory')}
      submitLabel={common('save')}
      onSubmit={save}
      onClose={onClose}
    >
      <ContentField memory={memory} />
      <FieldGrid>
        <KindField memory={memory} />
        <TextField
          label={t('scene')}
          hint={t('sceneHint')}
          name="scene"
          maxLength={100}
          defaultValue={memory.scene}
        />
      </FieldGrid>
    </FormDialog>
  );
}

export function ForgetMemoryDialog({
  memory,
  onClose,
  onGone,
}: Props & { onGone?: () => unknown }) {
  const forget = async () => {
    await forgetMemory(memory.id);
    await onGone?.();
    refreshMemories();
  };
  return (
    <FormDialog
      look="danger"
      title={t('forgetTitle')}
      description={t('forgetHint')}
      submitLabel={t('forget')}
      onSubmit={forget}
      onClose={onClose}
    >
      <p className="border-l-2 pl-3 wrap-anywhere">{memory.content}</p>
    </FormDialog>
  );
}
