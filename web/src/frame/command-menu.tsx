import { useNavigate } from '@tanstack/react-router';
import { Command } from 'cmdk';
import {
  ChartColumn,
  Cpu,
  Keyboard,
  LogOut,
  MessageSquare,
  PanelLeft,
  Plus,
  Search,
  Settings,
  Sparkles,
  SquareKanban,
  SquarePen,
  StickyNote,
  SunMoon,
  Users,
  type LucideIcon,
} from 'lucide-react';
import { useState } from 'react';
import { chatTitle, useChats } from '../chat/use-chats.ts';
import { cards, useRows } from '../live/workspace.ts';
import { useProjects } from '../projects/use-projects.tsx';
import { CommandHits } from '../search/command-hits.tsx';
import { useViewer } from '../session/viewer.ts';
import { Dialog } from '../ui/dialog.tsx';
import { common } from '../ui/strings.ts';
import { theme, themes } from '../ui/theme.ts';
import { closeFrameDialog, frameDialog, NEW_CHAT, toggleSidebar, usePane } from './frame-state.ts';
import { places } from './places.ts';
import { signOut } from './sidebar.tsx';
import { t } from './strings.ts';

interface Entry {
  /** Set for what search could find as well. */
  id?: string;
  label: string;
  icon: LucideIcon;
  run: () => unknown;
}

const MAX_PER_GROUP = 12;

function useActions(): Entry[] {
  const navigate = useNavigate();
  const { canEdit } = useViewer();
  return [
    { label: common('askAgent'), icon: Sparkles, run: usePane().toggleChat },
    {
      label: common('newChat'),
      icon: SquarePen,
      run: () => navigate({ to: '/chats/{-$chatId}', params: { chatId: NEW_CHAT } }),
    },
    ...(canEdit
      ? [
          { label: common('newProject'), icon: Plus, run: () => frameDialog('newProject') },
          { label: common('quickNote'), icon: Plus, run: () => frameDialog('quickNote') },
        ]
      : []),
    ...themes.map((name) => ({
      label: t('useTheme', { name: common(name) }),
      icon: SunMoon,
      run: () => theme(name),
    })),
    { label: t('toggleSidebar'), icon: PanelLeft, run: toggleSidebar },
    { label: t('keys'), icon: Keyboard, run: () => frameDialog('keys') },
    { label: t('signOut'), icon: LogOut, run: signOut },
  ];
}

function useGroups(search: string): Record<string, Entry[]> {
  const navigate = useNavigate();
  const projects = useProjects().data ?? [];
  const chats = useChats().data?.nodes ?? [];
  const knownCards = useRows(cards);
  const projectIds = new Set(projects.map(({ id }) => id));
  return {
    [common('projects')]: projects.map(({ id, name }) => ({
      label: name,
      icon: SquareKanban,
      run: () => navigate({ to: '/projects/$projectId', params: { projectId: id } }),
    })),
    [t('goTo')]: [
      ...places.map(({ name, to, icon }) => ({
        label: common(name),
        icon,
        run: () => navigate({ to, params: { chatId: undefined } }),
      })),
      { label: common('search'), icon: Search, run: () => navigate({ to: '/search' }) },
      { label: common('settings'), icon: Settings, run: () => navigate({ to: '/settings' }) },
      { label: t('members'), icon: Users, run: () => navigate({ to: '/settings/members' }) },
      { label: t('models'), icon: Cpu, run: () => navigate({ to: '/settings/models' }) },
      { label: t('usage'), icon: ChartColumn, run: () => navigate({ to: '/settings/usage' }) },
    ],
    [t('actions')]: useActions(),
    [common('chats')]: chats.map((chat) => ({
      label: chatTitle(chat),
      icon: MessageSquare,
      run: () => navigate({ to: '/chats/{-$chatId}', params: { chatId: chat.id } }),
    })),
    [t('cards')]: [...knownCards.values()]
      .filter((card) => search && projectIds.has(card.projectId))
      .map(({ id, key, title }) => ({
        id,
        label: `${key} ${title}`,
        icon: StickyNote,
        run: () => navigate({ to: '/card/$cardId', params: { cardId: id } }),
      })),
  };
}

function Group({ heading, entries }: { heading: string; entries: Entry[] }) {
  if (entries.length === 0) return null;
  return (
    <Command.Group
      heading={
        <span className="block px-2.5 pt-2 pb-1 text-xs font-medium text-muted">{heading}</span>
      }
    >
      {entries.map(({ label, icon: Icon, run }, index) => (
        <Command.Item
          key={`${index} ${label}`}
          value={`${heading} ${index} ${label}`}
          className="row min-h-9 cursor-default rounded-md px-2.5 data-[selected=true]:bg-selected"
          onSelect={() => {
            closeFrameDialog();
            run();
          }}
        >
          <Icon className="text-muted" />
          <span className="truncate">{label}</span>
        </Command.Item>
      ))}
    </Command.Group>
  );
}

export function CommandMenu() {
  const [search, setSearch] = useState('');
  const words = search.toLowerCase().split(/\s+/);
  const matches = ({ label }: Entry) => words.every((word) => label.toLowerCase().includes(word));
  const groups = Object.entries(useGroups(search)).map(([heading, all]) => ({
    heading,
    entries: all.filter(matches).slice(0, MAX_PER_GROUP),
  }));
  const listedIds = new Set(groups.flatMap(({ entries }) => entries.map(({ id }) => id)));
  return (
    <Dialog bare title={t('search')} onClose={closeFrameDialog}>
      {/* Filtered here, so that only the first few of a large board's cards are rendered. */}
      <Command label={t('search')} shouldFilter={false} vimBindings={false} loop>
        <div className="row h-12 border-b px-4">
          <Search className="text-muted" />
          <Command.Input
            value={search}
            onValueChange={setSearch}
            placeholder={t('searchHint')}
            className="flex-1 text-base outline-none"
          />
        </div>
        <Command.List label={t('search')} className="max-h-96 scroll-py-2 overflow-y-auto p-1.5">
          {groups.map((group) => (
            <Group key={group.heading} {...group} />
          ))}
          <CommandHits search={search} listedIds={listedIds} />
        </Command.List>
      </Command>
    </Dialog>
  );
}
