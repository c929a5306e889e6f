import { useReactiveVar } from '@apollo/client/react';
import { Dialog as Base } from '@base-ui/react/dialog';
import { createElement } from 'react';
import { mutate } from '../api/client.ts';
import { CreateTeamDocument } from '../generated/graphql.ts';
import { QuickNoteDialog } from '../notes/quick-note.tsx';
import { NewProjectDialog } from '../projects/project-dialogs.tsx';
import { restartAt } from '../session/viewer.ts';
import { Dialog, FormDialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { modifierKey } from '../ui/keys.ts';
import { Kbd } from '../ui/marks.tsx';
import { common } from '../ui/strings.ts';
import { CommandMenu } from './command-menu.tsx';
import { closeFrameDialog, frameDialog } from './frame-state.ts';
import { Sidebar } from './sidebar.tsx';
import { t } from './strings.ts';

function KeysDialog() {
  const shortcuts: [string, string[]][] = [
    [t('search'), [`${modifierKey} K`]],
    [common('askAgent'), [`${modifierKey} J`]],
    [t('keyCreate'), ['C']],
    [common('quickNote'), ['N']],
    [t('keyNext'), ['J', 'K']],
    [t('keyColumn'), ['H', 'L']],
    [t('keyMove'), ['Shift', '← ↑ ↓ →']],
    [t('keyUndo'), [`${modifierKey} Z`, `Shift ${modifierKey} Z`]],
    [t('keySelect'), ['X']],
    [t('keyFilter'), ['/']],
    [t('toggleSidebar'), ['[']],
    [t('keyClose'), ['Esc']],
    [t('keys'), ['?']],
  ];
  return (
    <Dialog title={t('keys')} onClose={closeFrameDialog}>
      <dl className="divide-y">
        {shortcuts.map(([name, keys]) => (
          <div key={name} className="flex h-9 items-center justify-between">
            <dt>{name}</dt>
            <dd className="flex gap-1">
              {keys.map((key) => (
                <Kbd key={key}>{key}</Kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}

function NewTeamDialog() {
  return (
    <FormDialog
      title={t('newTeam')}
      submitLabel={t('createTeam')}
      onClose={closeFrameDialog}
      onSubmit={({ text }) =>
        mutate(CreateTeamDocument, { name: text('name') }).then(() => restartAt())
      }
    >
      <TextField label={common('name')} name="name" required />
    </FormDialog>
  );
}

function SidebarDrawer() {
  return (
    <Base.Root open onOpenChange={closeFrameDialog}>
      <Base.Portal>
        <Base.Backdrop className="fixed inset-0 bg-scrim" />
        <Base.Popup
          aria-label={t('navigation')}
          className="fixed inset-y-0 left-0 bg-canvas pb-2 shadow-popup transition-transform outline-none starting:-translate-x-full"
        >
          <Sidebar />
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

const dialogs = {
  commands: CommandMenu,
  keys: KeysDialog,
  newProject: NewProjectDialog,
  newTeam: NewTeamDialog,
  quickNote: QuickNoteDialog,
  sidebar: SidebarDrawer,
};

export function FrameDialogs() {
  const name = useReactiveVar(frameDialog);
  return name && createElement(dialogs[name]);
}
