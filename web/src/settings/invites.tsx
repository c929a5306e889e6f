import { Mail, Plus } from 'lucide-react';
import { useState } from 'react';
import { mutate, query } from '../api/client.ts';
import { readPages } from '../api/pages.ts';
import { Rows, Section } from '../frame/page.tsx';
import {
  CreateInviteDocument,
  InvitesDocument,
  RevokeInviteDocument,
  type Role,
} from '../generated/graphql.ts';
import { formatRecent } from '../i18n/format.ts';
import { refresh, useLoad } from '../live/use-load.ts';
import { t as sessionText } from '../session/strings.ts';
import { useViewer } from '../session/viewer.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, FormDialog } from '../ui/dialog.tsx';
import { optionsOf, SelectField, TextField } from '../ui/fields.tsx';
import type { FormValues } from '../ui/form.tsx';
import { Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { attempt, copyText } from '../ui/toasts.tsx';
import { t } from './strings.ts';

const roles: Role[] = ['OWNER', 'ADMIN', 'MEMBER', 'VIEWER'];

/** An admin gives roles up to their own. */
export function useRoleOptions() {
  return optionsOf(roles.slice(roles.indexOf(useViewer().role)), t);
}

export function InviteButton() {
  const roleOptions = useRoleOptions();
  const [isOpen, setOpen] = useState(false);
  const [role, setRole] = useState<Role>('MEMBER');
  const [link, setLink] = useState<string | null>(null);
  const invite = async ({ text }: FormValues) => {
    const { createInvite } = await mutate(CreateInviteDocument, {
      input: { email: text('email'), role },
    });
    setLink(`${location.origin}/invite#${createInvite.token}`);
    refresh('invites');
  };
  return (
    <>
      <Button variant="primary" onClick={() => setOpen(true)}>
        <Plus />
        {t('invite')}
      </Button>
      {isOpen && (
        <FormDialog
          title={t('inviteSomeone')}
          submitLabel={t('createInvite')}
          onSubmit={invite}
          onClose={() => setOpen(false)}
        >
          <TextField
            label={sessionText('email')}
            name="email"
            type="email"
            autoComplete="off"
            required
          />
          <SelectField
            label={t('role')}
            hint={t('roleHint')}
            options={roleOptions}
            value={role}
            onChange={setRole}
          />
        </FormDialog>
      )}
      {link && !isOpen && (
        <Dialog
          title={t('inviteLink')}
          description={t('inviteLinkHint')}
          onClose={() => setLink(null)}
          holdsInput
        >
          <input
            readOnly
            aria-label={t('inviteLink')}
            value={link}
            className="control font-mono text-xs"
            onFocus={(event) => event.target.select()}
          />
          <div className="mt-4 flex justify-end gap-2">
            <Button size="medium" variant="ghost" onClick={() => setLink(null)}>
              {common('close')}
            </Button>
            <Button size="medium" variant="primary" onClick={() => copyText(link)}>
              {common('copy')}
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}

function loadInvites() {
  return readPages(async (after) => (await query(InvitesDocument, { after })).invites);
}

export function OpenInvites() {
  const revoke = (id: string) =>
    attempt(mutate(RevokeInviteDocument, { id }).then(() => refresh('invites')));
  return (
    <Section title={t('openInvites')}>
      <Loaded result={useLoad('invites', loadInvites)}>
        {({ nodes }) => (
          <Rows empty={t('noInvites')}>
            {nodes.map(({ id, email, role, expiresAt }) => (
              <div key={id} className="row gap-3 py-2.5 pl-4">
                <Mail className="text-muted" />
                <div className="min-w-0 flex-1">
                  <p className="truncate font-medium">{email}</p>
                  <p className="text-xs text-muted">
                    {t(role)} · {t('expires', { when: formatRecent(expiresAt) })}
                  </p>
                </div>
                <Button variant="ghost" onClick={() => revoke(id)}>
                  {t('revoke')}
                </Button>
              </div>
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}
