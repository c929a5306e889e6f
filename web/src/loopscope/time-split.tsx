import { formatDuration } from '../i18n/format.ts';
import { t } from './strings.ts';
import type { Detail } from './use-trace.ts';

const parts = [
  { field: 'queueMs', name: 'queue', colour: 'bg-teal' },
  { field: 'modelMs', name: 'model', colour: 'bg-info' },
  { field: 'toolsMs', name: 'toolTime', colour: 'bg-success' },
  { field: 'peopleMs', name: 'people', colour: 'bg-warning' },
  { field: 'ownMs', name: 'own', colour: 'bg-line-strong' },
] as const;

export function TimeSplit({ detail: { timeSplit, trace } }: { detail: Detail }) {
  const spent = parts.filter(({ field }) => timeSplit[field] > 0);
  if (spent.length === 0) return null;
  return (
    <section aria-label={t('timeSplit')} className="flex flex-col gap-1.5">
      <div className="flex h-1.5 gap-px overflow-hidden rounded-full">
        {spent.map(({ field, colour }) => (
          <span
            key={field}
            className={`min-w-0.5 ${colour}`}
            style={{ flex: timeSplit[field] * 1000 }}
          />
        ))}
      </div>
      <p className="flex flex-wrap gap-x-4 text-xs text-muted">
        {spent.map(({ field, name, colour }) => (
          <span key={field} className="flex items-center gap-1.5">
            <span className={`size-2 rounded-full ${colour}`} />
            {t(name === 'own' && trace.outside ? 'other' : name)}
            <span className="font-medium text-ink tabular-nums">
              {formatDuration(timeSplit[field])}
            </span>
          </span>
        ))}
      </p>
    </section>
  );
}
