import type { ReactNode } from 'react';
import type { RunRowFragment, RunStatus } from '../generated/graphql.ts';
import { formatDuration } from '../i18n/format.ts';
import { Badge, type Tone } from '../ui/marks.tsx';
import { t } from './strings.ts';

const statusTones: Record<RunStatus, Tone> = {
  QUEUED: 'neutral',
  RUNNING: 'agent',
  WAITING: 'warning',
  DONE: 'success',
  FAILED: 'danger',
  CANCELLED: 'neutral',
};

export function StatusBadge({ status }: { status: RunStatus }) {
  return <Badge tone={statusTones[status]}>{t(status)}</Badge>;
}

export function runDuration({ createdAt, endedAt }: RunRowFragment): string {
  return endedAt ? formatDuration(Date.parse(endedAt) - Date.parse(createdAt)) : '–';
}

/** Named values. Those that are null are left out. */
export function Facts({
  facts,
  className,
}: {
  facts: [name: string, value: ReactNode][];
  className: string;
}) {
  return (
    <dl className={className}>
      {facts
        .filter(([, value]) => value !== null)
        .map(([name, value]) => (
          <div key={name} className="min-w-0">
            <dt className="text-xs text-muted">{name}</dt>
            <dd className="flex items-center gap-1.5 font-medium wrap-anywhere">{value}</dd>
          </div>
        ))}
    </dl>
  );
}
