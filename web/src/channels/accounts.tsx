import { Copy, Link2 } from 'lucide-react';
import { useState } from 'react';
import { mutate } from '../api/client.ts';
import { Rows, Section } from '../frame/page.tsx';
import {
  ChooseReminderAccountDocument,
  CreateLinkCodeDocument,
  UnlinkAccountDocument,
  type ChannelKind,
  type ChannelsQuery,
  type CreateLinkCodeMutation,
  type LinkedAccountFragment,
} from '../generated/graphql.ts';
import { formatInstant } from '../i18n/format.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Dialog, FormDialog } from '../ui/dialog.tsx';
import { SelectField } from '../ui/fields.tsx';
import { Spinner } from '../ui/marks.tsx';
import { Notice } from '../ui/notice.tsx';
import { common } from '../ui/strings.ts';
import { attempt, copyText, showToast } from '../ui/toasts.tsx';
import { refreshAfter } from './channel-data.ts';
import { t } from './strings.ts';

const nameOf = ({ channel, name }: LinkedAccountFragment) =>
  [channel.name, name].filter(Boolean).join(' · ');

export function Copyable({ text, label }: { text: string; label?: string }) {
  return (
    <div className="flex flex-col gap-1.5">
      {label && <span className="font-medium">{label}</span>}
      <div className="flex items-center gap-2 rounded-md border bg-sunken py-1.5 pr-1.5 pl-3">
        <code className="min-w-0 flex-1 font-mono wrap-anywhere select-all">{text}</code>
        <IconButton icon={Copy} label={common('copy')} onClick={() => copyText(text)} />
      </div>
    </div>
  );
}

type LinkCode = CreateLinkCodeMutation['createLinkCode'];

function LinkCommands({ kinds, code, expiresAt }: LinkCode & { kinds: ChannelKind[] }) {
  return (
    <>
      <p className="text-muted">{t('linkHint')}</p>
      {kinds.some((kind) => kind !== 'SLACK') && <Copyable text={`/link ${code}`} />}
      {kinds.includes('SLACK') && <Copyable label={t('inSlack')} text={`/rookery link ${code}`} />}
      <p role="status" className="flex items-center gap-2 text-muted">
        <Spinner />
        {t('linkWaiting', { time: formatInstant(expiresAt, { timeStyle: 'short' }) })}
      </p>
    </>
  );
}

interface LinkButtonProps {
  kinds: ChannelKind[];
  /** The person's own. A new one among them shows that the code was used. */
  accounts: LinkedAccountFragment[];
}

export function LinkButton({ kinds, accounts }: LinkButtonProps) {
  const [offer, setOffer] = useState<LinkCode & { before: string[] }>();
  const begin = async () => {
    const { createLinkCode } = await mutate(CreateLinkCodeDocument, {});
    setOffer({ ...createLinkCode, before: accounts.map(({ id }) => id) });
  };
  const close = () => setOffer(undefined);
  return (
    <>
      <Button variant="primary" onClick={() => attempt(begin())}>
        <Link2 />
        {t('link')}
      </Button>
      {offer && (
        <Dialog title={t('link')} onClose={close}>
          <div className="flex flex-col gap-4">
            {accounts.every(({ id }) => offer.before.includes(id)) ? (
              <LinkCommands kinds={kinds} {...offer} />
            ) : (
              <Notice tone="success" title={t('linked')} />
            )}
            <Button size="medium" className="self-end" onClick={close}>
              {common('close')}
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}

export function AccountRow({ account, title }: { account: LinkedAccountFragment; title: string }) {
  const [isAsking, setAsking] = useState(false);
  const { id, hasDirectChat } = account;
  return (
    <div className="row py-2">
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium">{title}</p>
        {!hasDirectChat && <p className="text-xs text-muted">{t('noDirectChat')}</p>}
      </div>
      <Button aria-label={`${t('unlink')} ${title}`} onClick={() => setAsking(true)}>
        {t('unlink')}
      </Button>
      {isAsking && (
        <FormDialog
          look="danger"
          title={t('unlinkNamed', { name: title })}
          description={t('unlinkHint')}
          submitLabel={t('unlink')}
          onSubmit={() => refreshAfter(mutate(UnlinkAccountDocument, { id }))}
          onClose={() => setAsking(false)}
        />
      )}
    </div>
  );
}

function chooseForReminders(id: string): void {
  const chosen = refreshAfter(mutate(ChooseReminderAccountDocument, { id: id || null }));
  attempt(chosen.then(() => showToast(common('saved'))));
}

export function OwnAccounts({ channels, linkedAccounts: accounts }: ChannelsQuery) {
  return (
    <Section
      title={t('yourAccounts')}
      description={t('yourAccountsHint')}
      action={<LinkButton kinds={channels.map(({ kind }) => kind)} accounts={accounts} />}
    >
      <Rows empty={t('noAccounts')}>
        {accounts.map((account) => (
          <AccountRow key={account.id} account={account} title={nameOf(account)} />
        ))}
      </Rows>
      {accounts.length > 0 && (
        <div className="panel p-4">
          <SelectField
            label={t('reminders')}
            hint={t('remindersHint')}
            value={accounts.find(({ getsReminders }) => getsReminders)?.id ?? ''}
            options={[
              { value: '', label: t('inboxOnly') },
              ...accounts.map((account) => ({ value: account.id, label: nameOf(account) })),
            ]}
            onChange={chooseForReminders}
          />
        </div>
      )}
    </Section>
  );
}
