import { useNavigate } from '@tanstack/react-router';
import { Copy, Download, Lock, Trash2, Users } from 'lucide-react';
import { useState } from 'react';
import { mutate } from '../api/client.ts';
import {
  CreateSkillDocument,
  DeleteSkillDocument,
  UpdateSkillDocument,
} from '../generated/graphql.ts';
import { useViewer } from '../session/viewer.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import type { FormValues } from '../ui/form.tsx';
import { ActionsMenu, MenuItem } from '../ui/menu.tsx';
import { common } from '../ui/strings.ts';
import { attempt } from '../ui/toasts.tsx';
import { isShared, type OpenSkill, SharingField } from './skill-form.tsx';
import { t } from './strings.ts';

export function SkillMenu({ skill, oldVersion }: { skill: OpenSkill; oldVersion?: number }) {
  const { id, name, editable, scope } = skill;
  const { canEdit, user } = useViewer();
  const navigate = useNavigate();
  const [dialog, setDialog] = useState<'copy' | 'delete' | null>(null);
  const close = () => setDialog(null);
  const shared = scope === 'PRIVATE';
  const remove = () => mutate(DeleteSkillDocument, { id }).then(() => navigate({ to: '/skills' }));
  const copy = async (values: FormValues) => {
    const input = { copyOf: id, name: values.text('name'), shared: isShared(values) };
    const { createSkill } = await mutate(CreateSkillDocument, { input });
    await navigate({ to: '/skills/$skillId', params: { skillId: createSkill.id } });
  };
  const download = () => location.assign(`/skills/${id}/export.zip?version=${oldVersion ?? ''}`);
  return (
    <>
      <ActionsMenu name={name}>
        {editable && skill.owner?.id === user.id && (
          <MenuItem
            icon={shared ? Users : Lock}
            onClick={() => attempt(mutate(UpdateSkillDocument, { input: { id, shared } }))}
          >
            {t(shared ? 'share' : 'unshare')}
          </MenuItem>
        )}
        {canEdit && (
          <MenuItem icon={Copy} onClick={() => setDialog('copy')}>
            {t('duplicate')}
          </MenuItem>
        )}
        <MenuItem icon={Download} onClick={download}>
          {t('export')}
        </MenuItem>
        {editable && (
          <MenuItem icon={Trash2} danger onClick={() => setDialog('delete')}>
            {common('delete')}
          </MenuItem>
        )}
      </ActionsMenu>
      {dialog === 'copy' && (
        <FormDialog
          title={t('duplicate')}
          submitLabel={t('create')}
          onSubmit={copy}
          onClose={close}
        >
          <TextField
            label={common('name')}
            hint={t('nameHint')}
            name="name"
            defaultValue={scope === 'PRIVATE' ? `${name}-2` : name}
            required
          />
          <SharingField />
        </FormDialog>
      )}
      {dialog === 'delete' && (
        <FormDialog
          look="danger"
          title={common('deleteNamed', { name })}
          description={t('deleteHint')}
          submitLabel={common('delete')}
          onSubmit={remove}
          onClose={close}
        />
      )}
    </>
  );
}
