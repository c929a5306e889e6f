import { conversationChanged } from '#libs/contracts';
import type { ConversationEvent } from '../generated/resolvers.ts';
import type { Context } from '../graphql/context.ts';
import { eventStream } from '../graphql/event-stream.ts';

export function conversationEvents({ actor, bus, signal }: Context) {
  return eventStream<ConversationEvent>(signal, (push) => {
    const anyMayHaveChanged = () => push({ conversationId: null });
    const stopListening = bus.listen(conversationChanged, `${actor.teamId}.${actor.userId}`, push);
    const stopWatching = bus.onReconnect(anyMayHaveChanged);
    anyMayHaveChanged();
    return () => {
      stopListening();
      stopWatching();
    };
  });
}
