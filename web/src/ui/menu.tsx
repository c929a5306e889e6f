import { Menu as Base } from '@base-ui/react/menu';
import { clsx } from 'clsx';
import { Ellipsis, type LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { IconButton } from './button.tsx';
import { common } from './strings.ts';

export function Menu({
  trigger,
  align = 'end',
  children,
}: {
  trigger: ReactElement;
  align?: 'start' | 'end';
  children: ReactNode;
}) {
  // An item may have opened a field, and taking the focus back would close it.
  const returnsFocus = () => !(document.activeElement instanceof HTMLInputElement);
  return (
    <Base.Root>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Positioner align={align} sideOffset={4} className="z-40">
          <Base.Popup
            finalFocus={returnsFocus}
            className="popup max-h-(--available-height) max-w-72 min-w-48 overflow-y-auto p-1"
          >
            {children}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}

/** The "…" menu of a named thing. */
export function ActionsMenu({
  name,
  className,
  children,
}: {
  name: string;
  className?: string;
  children: ReactNode;
}) {
  return (
    <Menu
      trigger={
        <IconButton icon={Ellipsis} label={common('actionsFor', { name })} className={className} />
      }
    >
      {children}
    </Menu>
  );
}

interface MenuItemProps {
  icon: LucideIcon;
  /** Without one, the item is disabled. */
  onClick: (() => unknown) | undefined;
  danger?: boolean;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, danger, onClick, children }: MenuItemProps) {
  return (
    <Base.Item
      className={clsx(
        'flex h-8 cursor-default items-center gap-2.5 rounded-md px-2 outline-none data-disabled:opacity-45 data-highlighted:bg-selected',
        danger && 'text-danger',
      )}
      onClick={onClick}
      disabled={!onClick}
    >
      <Icon className={clsx(!danger && 'text-muted')} />
      <span className="truncate">{children}</span>
    </Base.Item>
  );
}

export function MenuSeparator() {
  return <Base.Separator className="-mx-1 my-1 h-px bg-line" />;
}
