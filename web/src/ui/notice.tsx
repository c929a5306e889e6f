import { clsx } from 'clsx';
import { CircleAlert, CircleCheck, Info, Sparkles, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { tones, type Tone } from './marks.tsx';

const icons = {
  neutral: Info,
  agent: Sparkles,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface NoticeProps {
  tone: Tone;
  title: string;
  description?: string | null;
  /** What to do next. */
  children?: ReactNode;
}

export function Notice({ tone, title, description, children }: NoticeProps) {
  const Icon = icons[tone];
  return (
    <div
      role={tone === 'danger' ? 'alert' : 'status'}
      className={clsx('flex gap-2.5 rounded-lg px-3 py-2.5', tones[tone])}
    >
      <Icon className="mt-0.5" />
      <div className="min-w-0 wrap-anywhere">
        <p className="font-medium">{title}</p>
        {description && <p className="text-soft">{description}</p>}
        <div className="mt-2 flex flex-wrap gap-2 text-ink empty:hidden">{children}</div>
      </div>
    </div>
  );
}
