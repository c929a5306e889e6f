import { changesOf, hasCode, type Output, readChanges } from '#libs/contracts';
import type { Context } from '../graphql/context.ts';
import { eventStream } from '../graphql/event-stream.ts';

export type WorkspaceEvent = Output<typeof readChanges>;

const STALE: WorkspaceEvent = { stale: true, changes: [] };

/** Hears only the ids of the team's changes, and reads each batch as the subscriber. */
export async function* workspaceEvents(ctx: Context): AsyncGenerator<WorkspaceEvent> {
  const { bus } = ctx;
  const { teamId } = ctx.actor;
  const heard = eventStream<string[] | 'gap'>(ctx.signal, (push) => {
    const stops = [
      bus.listen(changesOf('workspace'), teamId, ({ changes }) =>
        push(changes.map(({ id }) => id)),
      ),
      bus.onReconnect(() => push('gap')),
    ];
    push('gap');
    return () => stops.forEach((stop) => stop());
  });
  for await (const ids of heard) {
    const event = await read(ctx, ids);
    if (event.stale || event.changes.length > 0) yield event;
  }
}

async function read({ bus, actor }: Context, ids: string[] | 'gap'): Promise<WorkspaceEvent> {
  if (ids === 'gap') {
    // Once NATS has the listener, nothing that follows the client's own read can be missed.
    // If the connection drops first, the reconnect brings another gap.
    await Promise.allSettled([bus.nats.flush()]);
    return STALE;
  }
  return bus.call(readChanges, { ids }, { actor }).catch((error: unknown) => {
    if (hasCode(error, 'UNAVAILABLE')) return STALE;
    throw error;
  });
}
