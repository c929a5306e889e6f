import { Link } from '@tanstack/react-router';
import { CloudOff, Lock, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeError, errorCode } from '../api/errors.ts';
import type { Loading } from '../live/use-load.ts';
import { Button, buttonClass } from './button.tsx';
import { common } from './strings.ts';

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  description?: string;
  /** The next step. */
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, description, children }: EmptyStateProps) {
  return (
    <div className="m-auto flex max-w-sm flex-col items-center px-6 py-10 text-center">
      <span className="panel mb-4 flex size-10 items-center justify-center text-muted">
        <Icon className="size-5" />
      </span>
      <h2 className="text-base font-medium">{title}</h2>
      <p className="mt-1 text-balance text-muted">{description}</p>
      <div className="mt-4 flex flex-wrap justify-center gap-2 empty:hidden">{children}</div>
    </div>
  );
}

export function Skeleton() {
  return (
    <div
      role="status"
      aria-label={common('loading')}
      className="flex w-full max-w-md flex-col gap-3 p-4 transition-opacity delay-200 starting:opacity-0"
    >
      {['w-2/3', 'w-full', 'w-1/2'].map((width) => (
        <div key={width} className={`h-4 animate-pulse rounded-sm bg-selected ${width}`} />
      ))}
    </div>
  );
}

export function NoAccess() {
  return (
    <EmptyState icon={Lock} title={common('noAccess')} description={common('noAccessHint')}>
      <Link to="/" className={buttonClass()}>
        {common('goHome')}
      </Link>
    </EmptyState>
  );
}

export function ErrorState({ error, retry }: { error: unknown; retry: () => unknown }) {
  return (
    <EmptyState icon={CloudOff} {...describeError(error)}>
      <Button onClick={retry}>{common('retry')}</Button>
    </EmptyState>
  );
}

interface LoadedProps<Data> {
  result: Loading<Data>;
  children: (data: Data) => ReactNode;
}

/** The loading, error and no-access states of a read. Data outlasts a passing fault, not a refusal. */
export function Loaded<Data>({ result: { data, error, refetch }, children }: LoadedProps<Data>) {
  if (error && ['NOT_FOUND', 'FORBIDDEN', 'INVALID'].includes(errorCode(error)))
    return <NoAccess />;
  if (data !== undefined) return children(data);
  return error ? <ErrorState error={error} retry={() => refetch()} /> : <Skeleton />;
}
