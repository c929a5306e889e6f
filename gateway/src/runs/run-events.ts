import { hasCode, id, parseInput, replayRun, type RunFrame, runFrames } from '#libs/contracts';
import type { Context } from '../graphql/context.ts';
import { eventStream } from '../graphql/event-stream.ts';
import type { Run, RunEvent } from './mappers.ts';
import { RunFollower } from './run-follower.ts';

/** A run that has been quiet for this long is replayed, in case its last frames were lost. */
const QUIET_MS = 3000;

export async function loggedEvents(ctx: Context, run: Run): Promise<RunEvent[]> {
  if (!run.stepsVisible) return [];
  const { steps } = await ctx.call(replayRun, { runId: run.id, from: 0 });
  const events = new RunFollower().take({ kind: 'logged', from: 0, steps }) ?? [];
  return events.map((event) => ({ ...event, runId: run.id }));
}

/** Listens first and replays second, so that nothing can fall between the two. */
export async function followRun(ctx: Context, givenId: string): Promise<AsyncIterable<RunEvent>> {
  const runId = parseInput(id, givenId);
  const { actor, bus } = ctx;
  const follower = new RunFollower();
  const frames = listen(ctx, runId);
  const replay = async () => {
    const from = follower.next;
    const { steps, draft } = await bus.call(replayRun, { runId, from }, { actor });
    const logged = follower.take({ kind: 'logged', from, steps }) ?? [];
    return [...logged, ...((draft && follower.take(draft)) ?? [])];
  };
  const withId = (events: ReturnType<RunFollower['take']>) =>
    (events ?? []).map((event) => ({ ...event, runId }));

  const soFar = await replay();
  return (async function* () {
    yield* withId(follower.next > 0 ? soFar : [{ type: 'StatusChanged', status: 'QUEUED' }]);
    if (follower.ended) return;
    for await (const frame of frames) {
      yield* withId((frame && follower.take(frame)) ?? (await replay().catch(tryLater)));
      if (follower.ended) return;
    }
  })();
}

/** The run's frames, and null whenever some may have been missed. */
function listen({ bus, signal }: Context, runId: string) {
  return eventStream<RunFrame | null>(signal, (push) => {
    const quiet = setInterval(() => push(null), QUIET_MS);
    const stop = bus.listen(runFrames, runId, (frame) => {
      if (frame.kind !== 'output') quiet.refresh();
      push(frame);
    });
    return () => {
      clearInterval(quiet);
      stop();
    };
  });
}

/** The run outlives a restart of the agent loop, so the subscription does too. */
function tryLater(error: unknown): null {
  if (hasCode(error, 'UNAVAILABLE')) return null;
  throw error;
}
