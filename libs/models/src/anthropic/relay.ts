import { urlFor } from '../endpoint.ts';
import { streamEvents } from '../event-stream.ts';
import type { Attempt } from '../wire.ts';

// The SDK also adds headers from the environment, which must not go to a member's address.
const SDK_HEADERS = ['anthropic-version', 'anthropic-beta'];

/**
 * A `fetch` for one SDK request, which gives it the guard, limits and errors of our own clients.
 * The SDK sees only a stream that ends. Whatever went wrong is thrown by `outcome()`.
 */
export function relay(attempt: Attempt): { fetch: typeof fetch; outcome(): Promise<void> } {
  const { settings } = attempt;
  const url = urlFor(
    settings,
    settings.baseUrl.pathname.endsWith('/v1') ? '/messages' : '/v1/messages',
  );
  let streamed = Promise.resolve();
  return {
    outcome: () => streamed,
    async fetch(input, init) {
      const request = new Request(input, init);
      const kept = [...request.headers].filter(([name]) => SDK_HEADERS.includes(name));
      const headers = { ...Object.fromEntries(kept), 'x-api-key': settings.apiKey };
      const post = { url, headers, body: await request.text() };
      const events = new ReadableStream<Uint8Array>({
        start(controller) {
          streamed = streamEvents(attempt, post, (event) => {
            controller.enqueue(
              Buffer.from(`event: ${String(event.type)}\ndata: ${JSON.stringify(event)}\n\n`),
            );
            return event.type === 'message_stop';
          });
          // Closing fails only when the SDK has stopped reading.
          void Promise.allSettled([streamed.finally(() => controller.close())]);
        },
      });
      return new Response(events, { headers: { 'content-type': 'text/event-stream' } });
    },
  };
}
