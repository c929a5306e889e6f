import { useLocation } from '@tanstack/react-router';
import { useEffect } from 'react';

/** Acts on the fragment of a search hit's link. */
export function useMarkedPassage(): void {
  const href = useLocation({ select: (location) => location.href });
  useEffect(() => {
    const [, hash] = href.split('#');
    const fragment = new URLSearchParams(hash);
    if (!fragment.has('mark')) return;
    void import('./mark-passage.ts').then(({ markPassage }) => markPassage(fragment));
  }, [href]);
}
