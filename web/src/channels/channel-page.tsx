import { Link, useNavigate, useParams } from '@tanstack/react-router';
import { ArrowLeft, Power, Send, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { mutate } from '../api/client.ts';
import { Rows, Section } from '../frame/page.tsx';
import {
  DeleteChannelDocument,
  SendTestMessageDocument,
  UpdateChannelDocument,
  type ChannelFragment,
  type ChannelKind,
} from '../generated/graphql.ts';
import { formatInstant, formatRecent } from '../i18n/format.ts';
import { useViewer } from '../session/viewer.ts';
import { SettingsPage } from '../settings/settings-page.tsx';
import { Button, iconButtonClass } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { ActionsMenu, MenuItem } from '../ui/menu.tsx';
import { Notice } from '../ui/notice.tsx';
import { Loaded, NoAccess } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { attempt, showToast } from '../ui/toasts.tsx';
import { AccountRow, LinkButton } from './accounts.tsx';
import { DeliveryBadge, deliveryDetail, StateBadge } from './badges.tsx';
import { refreshAfter, useChannelDetails } from './channel-data.ts';
import { Groups } from './groups.tsx';
import { kindName, kindOf } from './platform-names.ts';
import { SetUpForm, Steps } from './set-up.tsx';
import { t } from './strings.ts';

function Heading({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="flex items-center gap-2">
      <Link
        to="/settings/channels"
        activeOptions={{ exact: true }}
        aria-label={t('channels')}
        className={`${iconButtonClass} -ml-1.5`}
      >
        <ArrowLeft />
      </Link>
      <h2 className="truncate text-lg font-semibold">{title}</h2>
      {children}
    </div>
  );
}

function Actions({ id, name, enabled }: ChannelFragment) {
  const navigate = useNavigate();
  const [isDeleting, setDeleting] = useState(false);
  const toggle = () => mutate(UpdateChannelDocument, { input: { id, enabled: !enabled } });
  const remove = async () => {
    await mutate(DeleteChannelDocument, { id });
    await navigate({ to: '/settings/channels', replace: true });
  };
  return (
    <>
      <ActionsMenu name={name} className="ml-auto">
        <MenuItem icon={Power} onClick={() => attempt(refreshAfter(toggle()))}>
          {t(enabled ? 'turnOff' : 'turnOn')}
        </MenuItem>
        <MenuItem icon={Trash2} danger onClick={() => setDeleting(true)}>
          {common('delete')}
        </MenuItem>
      </ActionsMenu>
      {isDeleting && (
        <FormDialog
          look="danger"
          title={common('deleteNamed', { name })}
          description={t('deleteHint')}
          submitLabel={common('delete')}
          onSubmit={remove}
          onClose={() => setDeleting(false)}
        />
      )}
    </>
  );
}

function LastError({ state, lastError, lastErrorAt }: ChannelFragment) {
  if (!lastError || !lastErrorAt) return null;
  return state === 'FAILING' ? (
    <Notice tone="danger" title={t('failing')} description={lastError} />
  ) : (
    <p className="text-xs wrap-anywhere text-muted">
      {t('lastError', { time: formatInstant(lastErrorAt) })} · {lastError}
    </p>
  );
}

function Deliveries({ channel, canTest }: { channel: ChannelFragment; canTest: boolean }) {
  const test = async () => {
    await refreshAfter(mutate(SendTestMessageDocument, { id: channel.id }));
    showToast(t('testQueued'));
  };
  return (
    <Section
      title={t('deliveries')}
      description={canTest ? undefined : t('linkToTest')}
      action={
        <Button disabled={!canTest} onClick={() => attempt(test())}>
          <Send />
          {t('test')}
        </Button>
      }
    >
      <Rows empty={t('noDeliveries')}>
        {channel.deliveries.nodes.map((delivery) => (
          <div key={delivery.id} className="row flex-wrap gap-y-0.5 py-2">
            <span className="min-w-0 flex-1 truncate">
              <span className="font-medium">{t(delivery.kind)}</span>
              <span className="text-muted"> · {delivery.user?.name ?? t('notLinked')}</span>
            </span>
            <DeliveryBadge delivery={delivery} />
            <time dateTime={delivery.createdAt} className="shrink-0 text-xs text-muted">
              {formatRecent(delivery.createdAt)}
            </time>
            <p className="w-full text-xs wrap-anywhere text-muted empty:hidden">
              {deliveryDetail(delivery)}
            </p>
          </div>
        ))}
      </Rows>
    </Section>
  );
}

function Bot({ channel }: { channel: ChannelFragment }) {
  const { kind, name, state, accounts, groups } = channel;
  const { user } = useViewer();
  const own = accounts.filter((account) => account.user.id === user.id);
  return (
    <>
      <div className="flex flex-col gap-3">
        <Heading title={name}>
          <StateBadge state={state} />
          <Actions {...channel} />
        </Heading>
        <LastError {...channel} />
        {accounts.length === 0 ? (
          <Steps kind={kind} />
        ) : (
          <Disclosure summary={t('steps', { name: kindName(kind) })}>
            <Steps kind={kind} />
          </Disclosure>
        )}
        <SetUpForm kind={kind} channel={channel} />
      </div>
      <Section title={t('accounts')} action={<LinkButton kinds={[kind]} accounts={own} />}>
        <Rows empty={t('noAccounts')}>
          {accounts.map((account) => (
            <AccountRow
              key={account.id}
              account={account}
              title={[account.user.name, account.name].filter(Boolean).join(' · ')}
            />
          ))}
        </Rows>
      </Section>
      {kind !== 'WECHAT' && <Groups groups={groups} />}
      <Deliveries channel={channel} canTest={own.length > 0} />
    </>
  );
}

function SavedBot({ id }: { id: string }) {
  return (
    <Loaded result={useChannelDetails()}>
      {({ channels }) => {
        const channel = channels.find((each) => each.id === id);
        return channel ? <Bot key={id} channel={channel} /> : <NoAccess />;
      }}
    </Loaded>
  );
}

function NewBot({ kind }: { kind: ChannelKind }) {
  return (
    <div className="flex flex-col gap-4">
      <Heading title={t('addKind', { name: kindName(kind) })} />
      <Steps kind={kind} />
      <SetUpForm key={kind} kind={kind} />
    </div>
  );
}

/** The URL names a bot, or the platform of a new one. */
export function ChannelPage() {
  const { channel } = useParams({ from: '/app/settings/channels/$channel' });
  const kind = kindOf(channel);
  const page = kind ? <NewBot kind={kind} /> : <SavedBot id={channel} />;
  return <SettingsPage>{useViewer().isAdmin ? page : <NoAccess />}</SettingsPage>;
}
