import { WebAPIPlatformError, WebAPIRateLimitedError } from '@slack/web-api';
import { PlatformError } from '../adapter.ts';

const KINDS: [PlatformError['kind'], string[]][] = [
  [
    'credentials',
    [
      'not_authed',
      'invalid_auth',
      'account_inactive',
      'token_revoked',
      'token_expired',
      'not_allowed_token_type',
    ],
  ],
  [
    'retry',
    [
      'ratelimited',
      'rate_limited',
      'internal_error',
      'fatal_error',
      'service_unavailable',
      'request_timeout',
    ],
  ],
  // A message from that chat shows that the bot is back in it.
  ['held', ['channel_not_found', 'not_in_channel', 'is_archived', 'messages_tab_disabled']],
  [
    'stale-reply',
    ['thread_not_found', 'cannot_reply_to_message', 'restricted_action_thread_locked'],
  ],
];

export function explain(error: unknown): never {
  if (error instanceof WebAPIRateLimitedError) {
    throw new PlatformError('retry', 'Slack’s rate limit was reached.', error.retryAfter * 1000);
  }
  if (!(error instanceof WebAPIPlatformError)) throw error;
  const code = error.data.error;
  // The SDK puts a whole page here when the answer is not JSON.
  if (!/^\w+$/.test(code)) throw new PlatformError('retry', 'The answer was not Slack’s.');
  const [kind = 'refused'] = KINDS.find(([, codes]) => codes.includes(code)) ?? [];
  throw new PlatformError(kind, `Slack answered ${code}.`);
}
