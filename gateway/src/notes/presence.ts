import { randomUUID } from 'node:crypto';
import { notePresence } from '#libs/contracts';
import type { Context } from '../graphql/context.ts';
import { eventStream } from '../graphql/event-stream.ts';

const HEARTBEAT_MS = 15_000;
/** A page whose gateway died says no goodbye. */
const SILENCE_MS = 2.5 * HEARTBEAT_MS;

/** The ids of the other people on a note, each time that they change. Nothing is stored. */
export function peopleOn({ bus, signal, actor: { userId } }: Context, noteId: string) {
  return eventStream<string[]>(signal, (push) => {
    const pageId = randomUUID();
    const pages = new Map<string, { userId: string; heardAt: number }>();
    let told: string | undefined;
    const say = (state: 'arrived' | 'here' | 'left') =>
      bus.signal(notePresence, noteId, { pageId, userId, state });
    const tell = () => {
      for (const [id, page] of pages) if (Date.now() - page.heardAt > SILENCE_MS) pages.delete(id);
      const others = [...new Set(pages.values().map((page) => page.userId))].toSorted();
      if (others.join() !== told) push(others);
      told = others.join();
    };
    const stop = bus.listen(notePresence, noteId, (heard) => {
      if (heard.userId === userId) return;
      if (heard.state === 'arrived') say('here');
      if (heard.state === 'left') pages.delete(heard.pageId);
      else pages.set(heard.pageId, { userId: heard.userId, heardAt: Date.now() });
      tell();
    });
    const heartbeat = setInterval(() => {
      say('here');
      tell();
    }, HEARTBEAT_MS);
    say('arrived');
    tell();
    return () => {
      clearInterval(heartbeat);
      stop();
      if (!bus.nats.isClosed() && !bus.nats.isDraining()) say('left');
    };
  });
}
