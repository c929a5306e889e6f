import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { PageHeader } from '../frame/page.tsx';
import { buttonClass } from '../ui/button.tsx';
import { common } from '../ui/strings.ts';
import { tabs } from './tabs.ts';

/** The header and tabs of each of LoopScope's top screens. */
export function LoopscopePage({ actions, children }: { actions?: ReactNode; children: ReactNode }) {
  return (
    <>
      <PageHeader title={common('loopscope')}>{actions}</PageHeader>
      <nav
        aria-label={common('loopscope')}
        className="flex shrink-0 gap-1 overflow-x-auto border-b px-2 py-1.5"
      >
        {tabs.map(({ to, label }) => (
          <Link
            key={to}
            to={to}
            activeOptions={{ exact: true, includeSearch: false }}
            className={buttonClass({ variant: 'ghost' })}
            activeProps={{ className: 'bg-selected text-ink!' }}
          >
            {label()}
          </Link>
        ))}
      </nav>
      {children}
    </>
  );
}
