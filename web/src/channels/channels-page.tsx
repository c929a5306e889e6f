import { Link } from '@tanstack/react-router';
import { ChevronRight, MessagesSquare, Plus } from 'lucide-react';
import { Rows, Section } from '../frame/page.tsx';
import type { ChannelSummaryFragment } from '../generated/graphql.ts';
import { useViewer } from '../session/viewer.ts';
import { SettingsPage } from '../settings/settings-page.tsx';
import { EmptyState, Loaded } from '../ui/states.tsx';
import { OwnAccounts } from './accounts.tsx';
import { StateBadge } from './badges.tsx';
import { useChannels } from './channel-data.ts';
import { guideText } from './guides.ts';
import { channelKinds, kindName } from './platform-names.ts';
import { t } from './strings.ts';

function BotRow({ id, kind, name, botName, state }: ChannelSummaryFragment) {
  const facts = (
    <>
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium">{name}</span>
        <span className="block truncate text-xs text-muted">
          {[kindName(kind), botName].filter(Boolean).join(' · ')}
        </span>
      </span>
      <StateBadge state={state} />
    </>
  );
  if (!useViewer().isAdmin) return <div className="row py-2">{facts}</div>;
  return (
    <Link
      to="/settings/channels/$channel"
      params={{ channel: id }}
      className="row py-2 -outline-offset-2 hover:bg-hover"
    >
      {facts}
      <ChevronRight className="text-muted" />
    </Link>
  );
}

function Platforms() {
  return (
    <Section title={t('addBot')} description={t('addBotHint')}>
      <div className="grid gap-2 sm:grid-cols-2">
        {channelKinds.map((kind) => (
          <Link
            key={kind}
            to="/settings/channels/$channel"
            params={{ channel: kind.toLowerCase() }}
            className="panel row py-2.5 hover:bg-hover"
          >
            <span className="min-w-0 flex-1">
              <span className="block font-medium">{kindName(kind)}</span>
              <span className="block text-xs text-muted">{guideText(kind)}</span>
            </span>
            <Plus className="text-muted" />
          </Link>
        ))}
      </div>
    </Section>
  );
}

export function ChannelsPage() {
  const { isAdmin } = useViewer();
  return (
    <SettingsPage>
      <Loaded result={useChannels()}>
        {(found) => (
          <>
            {found.channels.length > 0 && (
              <>
                <OwnAccounts {...found} />
                <Section title={t('bots')}>
                  <Rows>
                    {found.channels.map((channel) => (
                      <BotRow key={channel.id} {...channel} />
                    ))}
                  </Rows>
                </Section>
              </>
            )}
            {isAdmin && <Platforms />}
            {!isAdmin && found.channels.length === 0 && (
              <EmptyState icon={MessagesSquare} title={t('noBots')} description={t('noBotsHint')} />
            )}
          </>
        )}
      </Loaded>
    </SettingsPage>
  );
}
