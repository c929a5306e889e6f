import { Api, GrammyError, HttpError } from 'grammy';
import { type Net, PlatformError } from '../adapter.ts';
import { MAX_ANSWER_BYTES, statusError } from '../exchange.ts';
import { socketAgent } from '../network.ts';

type Bot = { baseUrl: string; botToken: string };

/** grammY's client. Its connections pass the guard, and end with the signal. */
export function createApi(net: Net, { baseUrl, botToken }: Bot, timeoutMs: number): Api {
  const agent = socketAgent(net, baseUrl);
  net.signal.addEventListener('abort', () => agent.destroy(), { once: true });
  return new Api(botToken, {
    apiRoot: baseUrl,
    timeoutSeconds: timeoutMs / 1000,
    baseFetchConfig: { agent, redirect: 'error', size: MAX_ANSWER_BYTES },
  });
}

export function isBadRequest(error: unknown, reason = ''): boolean {
  return (
    error instanceof GrammyError && error.error_code === 400 && error.description.includes(reason)
  );
}

function explain(error: unknown): unknown {
  if (error instanceof HttpError) return error.error;
  if (!(error instanceof GrammyError)) return error;
  const { error_code: status, description, parameters } = error;
  if (status === 401 || status === 404) {
    return new PlatformError('credentials', 'Telegram does not accept the bot token.');
  }
  if (status === 409) {
    return new PlatformError('retry', 'Another program is reading the messages of this bot.');
  }
  // With 403, the person has blocked the bot or has never written to it.
  const kind = status === 403 ? 'held' : statusError('Telegram', status).kind;
  const retryAfterMs = parameters.retry_after && parameters.retry_after * 1000;
  return new PlatformError(kind, `Telegram failed with ${status} ${description}`, retryAfterMs);
}

/** Errors quote addresses, and every address holds the token, so no error leaves as it is. */
export async function explained<T>(botToken: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const cause = explain(error);
    const secret = botToken.slice(botToken.indexOf(':') + 1);
    const message = (cause instanceof Error ? cause.message : '').replaceAll(secret, '…');
    throw cause instanceof PlatformError
      ? new PlatformError(cause.kind, message, cause.retryAfterMs)
      : new PlatformError('retry', message || 'Telegram could not be reached.');
  }
}
