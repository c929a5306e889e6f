import type { Channel } from '#libs/contracts';
import type { Context } from './context.ts';
import { eventStream } from './event-stream.ts';

/** Says when to read something again: at the start, at each signal, and after any may have been lost. */
export function rereadSignals({ bus, signal }: Context, channel: Channel<null>, ...keys: string[]) {
  return eventStream<boolean>(signal, (push) => {
    const tell = () => push(true);
    const stops = [...keys.map((key) => bus.listen(channel, key, tell)), bus.onReconnect(tell)];
    // Once NATS has the listener, nothing that follows the client's own read can be missed.
    void bus.nats.flush().then(tell, tell);
    return () => stops.forEach((stop) => stop());
  });
}
