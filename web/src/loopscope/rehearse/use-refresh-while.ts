import { useEffect } from 'react';
import { refresh } from '../../live/use-load.ts';

const POLL_MS = 700;

/** For work that sends no events, such as a replay. */
export function useRefreshWhile(topic: string, isUnderWay: boolean): void {
  useEffect(() => {
    if (!isUnderWay) return undefined;
    const poll = setInterval(() => refresh(topic), POLL_MS);
    return () => clearInterval(poll);
  }, [topic, isUnderWay]);
}
