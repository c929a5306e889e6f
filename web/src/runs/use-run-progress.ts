import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import { listen } from '../api/listen.ts';
import { RunEventsDocument, type RunFragment } from '../generated/graphql.ts';
import { refreshChat } from '../live/use-live-updates.ts';
import { advance, isActive, noProgress, type RunProgress } from './run-progress.ts';

/** A replay leaves out text that a retry dropped, so it may never reach what is on show. */
const REPLAY_GRACE_MS = 1000;

/**
 * A run's steps: live while it is active, and from its log once it has ended. Every subscription
 * replays from the start, so each is rebuilt out of sight until it has caught up with the screen.
 */
export function useRunProgress(run: RunFragment): RunProgress {
  const { id: runId, conversationId, events } = run;
  const isLive = isActive(run.status);
  const logged = useMemo(() => events.reduce(advance, noProgress), [events]);
  const [live, setLive] = useState<RunProgress | null>(null);
  const shown = (isLive && live) || logged;
  const shownExtent = useEffectEvent(() => shown.extent);

  useEffect(() => {
    if (!isLive) return undefined;
    let rebuilt = noProgress;
    let mustReach = 0;
    let grace: ReturnType<typeof setTimeout> | undefined;
    const show = () => {
      mustReach = 0;
      clearTimeout(grace);
      setLive(rebuilt);
    };
    const stop = listen(
      RunEventsDocument,
      { runId },
      {
        onStart: () => {
          clearTimeout(grace);
          rebuilt = noProgress;
          mustReach = shownExtent();
        },
        onData: ({ runEvents: event }) => {
          if (rebuilt === noProgress) grace = setTimeout(show, REPLAY_GRACE_MS);
          rebuilt = advance(rebuilt, event);
          if (rebuilt.extent >= mustReach) show();
          if (event.__typename === 'StatusChanged' && event.status !== 'RUNNING')
            refreshChat(conversationId);
        },
        onEnd: () => refreshChat(conversationId),
      },
    );
    return () => {
      stop();
      clearTimeout(grace);
      setLive(null);
    };
  }, [runId, conversationId, isLive]);
  return shown;
}
