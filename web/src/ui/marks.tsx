import { clsx } from 'clsx';
import { LoaderCircle, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';

export const tones = {
  neutral: 'bg-hover text-soft',
  agent: 'bg-agent-wash text-agent',
  success: 'bg-success-wash text-success',
  warning: 'bg-warning-wash text-warning',
  danger: 'bg-danger-wash text-danger',
};

export type Tone = keyof typeof tones;

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span
      className={clsx(
        'inline-flex h-5 shrink-0 items-center gap-1 rounded-sm px-1.5 text-xs font-medium whitespace-nowrap [&_svg]:size-3',
        tones[tone],
      )}
    >
      {children}
    </span>
  );
}

export function Avatar({ name }: { name: string }) {
  return (
    <span
      aria-hidden
      className="inline-flex size-5.5 shrink-0 items-center justify-center rounded-full bg-line-strong text-xs font-medium text-ink uppercase"
    >
      {Array.from(name)[0]}
    </span>
  );
}

export function AgentAvatar() {
  return (
    <span
      className={clsx(
        'inline-flex size-5.5 shrink-0 items-center justify-center rounded-md',
        tones.agent,
      )}
    >
      <Sparkles className="size-3.5" />
    </span>
  );
}

export function Spinner() {
  return <LoaderCircle className="size-3.5 animate-spin" />;
}

export function Kbd({ children }: { children: ReactNode }) {
  return (
    <kbd className="inline-flex h-5 min-w-5 items-center justify-center rounded-sm border px-1 font-sans text-xs whitespace-nowrap text-muted">
      {children}
    </kbd>
  );
}
