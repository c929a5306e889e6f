import { useNavigate } from '@tanstack/react-router';
import { useState } from 'react';
import { mutate } from '../api/client.ts';
import { closeFrameDialog } from '../frame/frame-state.ts';
import {
  CreateProjectDocument,
  UpdateProjectDocument,
  type ProjectFragment,
  type ProjectStage,
  type Visibility,
} from '../generated/graphql.ts';
import { projects } from '../live/workspace.ts';
import { PeopleList } from '../session/people-list.tsx';
import { useViewer } from '../session/viewer.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { FieldGrid, optionsOf, SelectField, TextField } from '../ui/fields.tsx';
import type { FormValues } from '../ui/form.tsx';
import { common } from '../ui/strings.ts';
import { t } from './strings.ts';

function VisibilityField(props: { value: Visibility; onChange: (value: Visibility) => void }) {
  return (
    <SelectField
      label={t('visibility')}
      options={optionsOf<Visibility>(['TEAM', 'PRIVATE'], t)}
      {...props}
    />
  );
}

export function NewProjectDialog() {
  const navigate = useNavigate();
  const [visibility, setVisibility] = useState<Visibility>('TEAM');
  const create = async ({ text }: FormValues) => {
    const { createProject } = await mutate(CreateProjectDocument, {
      input: { name: text('name'), visibility },
    });
    projects.put(createProject);
    await navigate({ to: '/projects/$projectId', params: { projectId: createProject.id } });
  };
  return (
    <FormDialog
      title={common('newProject')}
      submitLabel={t('create')}
      onSubmit={create}
      onClose={closeFrameDialog}
    >
      <TextField
        label={common('name')}
        name="name"
        placeholder={t('namePlaceholder')}
        autoComplete="off"
        required
      />
      <VisibilityField value={visibility} onChange={setVisibility} />
    </FormDialog>
  );
}

export function ProjectDetailsDialog({
  project,
  onClose,
}: {
  project: ProjectFragment;
  onClose: () => void;
}) {
  const [stage, setStage] = useState(project.stage);
  const save = async ({ text, optional }: FormValues) => {
    const days = { startOn: optional('startOn'), dueOn: optional('dueOn') };
    const input = { id: project.id, key: text('key'), stage, ...days };
    projects.put((await mutate(UpdateProjectDocument, { input })).updateProject);
  };
  const stages = optionsOf<ProjectStage>(['PLANNED', 'ACTIVE', 'PAUSED', 'DONE'], t);
  return (
    <FormDialog title={t('details')} submitLabel={common('save')} onSubmit={save} onClose={onClose}>
      <FieldGrid>
        <TextField
          label={t('key')}
          hint={t('keyHint')}
          name="key"
          defaultValue={project.key}
          maxLength={10}
          autoComplete="off"
          required
        />
        <SelectField label={t('stage')} options={stages} value={stage} onChange={setStage} />
        {(['startOn', 'dueOn'] as const).map((name) => (
          <TextField
            key={name}
            type="date"
            label={t(name)}
            name={name}
            defaultValue={project[name] ?? ''}
          />
        ))}
      </FieldGrid>
    </FormDialog>
  );
}

export function ProjectAccessDialog({
  project,
  onClose,
}: {
  project: ProjectFragment;
  onClose: () => void;
}) {
  const { user } = useViewer();
  const [visibility, setVisibility] = useState(project.visibility);
  const save = async ({ all }: FormValues) => {
    // The list submits the caller too, so no ids means that it was not on show.
    const memberIds = all('userIds').length > 0 ? all('userIds') : undefined;
    const { updateProject } = await mutate(UpdateProjectDocument, {
      input: { id: project.id, visibility, memberIds },
    });
    projects.put(updateProject);
  };
  return (
    <FormDialog title={t('access')} submitLabel={common('save')} onSubmit={save} onClose={onClose}>
      <VisibilityField value={visibility} onChange={setVisibility} />
      {visibility === 'PRIVATE' && (
        <PeopleList
          label={t('members')}
          checked={project.members.map(({ id }) => id)}
          locked={[user.id]}
        />
      )}
    </FormDialog>
  );
}
