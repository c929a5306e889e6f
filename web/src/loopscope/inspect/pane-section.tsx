import type { ReactNode } from 'react';

export function PaneSection({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-2 border-t pt-3">
      <h3 className="font-medium">{title}</h3>
      {children}
    </section>
  );
}
