import { useState } from 'react';
import { mutate } from '../api/client.ts';
import { Rows, Section } from '../frame/page.tsx';
import { UpdateChannelGroupDocument, type ChannelGroupFragment } from '../generated/graphql.ts';
import { formatInstant } from '../i18n/format.ts';
import { useProjects } from '../projects/use-projects.tsx';
import { Button } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { CheckList, TextField } from '../ui/fields.tsx';
import type { FormValues } from '../ui/form.tsx';
import { common } from '../ui/strings.ts';
import { refreshAfter } from './channel-data.ts';
import { t } from './strings.ts';

const nameOf = ({ name, createdAt }: ChannelGroupFragment) =>
  name || t('unnamedGroup', { time: formatInstant(createdAt) });

function GroupDialog({ group, onClose }: { group: ChannelGroupFragment; onClose: () => void }) {
  // An attached project may be archived, and so missing from the list.
  const known = [...group.projects, ...(useProjects().data ?? [])];
  const projects = new Map(known.map(({ id, name }) => [id, { value: id, label: name }]));
  const save = ({ optional, all }: FormValues) => {
    const input = { id: group.id, name: optional('name'), projectIds: all('projectIds') };
    return refreshAfter(mutate(UpdateChannelGroupDocument, { input }));
  };
  return (
    <FormDialog
      title={nameOf(group)}
      submitLabel={common('save')}
      onSubmit={save}
      onClose={onClose}
    >
      <TextField label={common('name')} name="name" defaultValue={group.name ?? ''} />
      <CheckList
        label={t('projects')}
        hint={t('projectsHint')}
        name="projectIds"
        options={[...projects.values()]}
        checked={group.projects.map(({ id }) => id)}
      />
    </FormDialog>
  );
}

function GroupRow({ group }: { group: ChannelGroupFragment }) {
  const [isEditing, setEditing] = useState(false);
  const name = nameOf(group);
  return (
    <div className="row py-2">
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium">{name}</p>
        <p className="truncate text-xs text-muted">
          {group.projects.map((project) => project.name).join(', ') || t('noProjects')}
        </p>
      </div>
      <Button aria-label={t('editNamed', { name })} onClick={() => setEditing(true)}>
        {common('edit')}
      </Button>
      {isEditing && <GroupDialog group={group} onClose={() => setEditing(false)} />}
    </div>
  );
}

export function Groups({ groups }: { groups: ChannelGroupFragment[] }) {
  return (
    <Section title={t('groups')} description={t('groupsHint')}>
      <Rows empty={t('noGroups')}>
        {groups.map((group) => (
          <GroupRow key={group.id} group={group} />
        ))}
      </Rows>
    </Section>
  );
}
