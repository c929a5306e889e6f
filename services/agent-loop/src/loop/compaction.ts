import { clip } from '#libs/contracts';
import { estimateMessageTokens, type ModelMessage } from '#libs/models';
import { withoutBoundReasoning } from '../log/transcript.ts';
import type { Loop } from './ports.ts';
import { summarise } from './summarise.ts';

/** Before the window is full, after the provider refused a request, or when that was not enough. */
export type Urgency = 'early' | 'overflow' | 'everything';

const KEPT_SHARE = 0.2;
const LAST_TURN_SHARE = 0.5;
/** Compacting less than this would break the cache every Round and gain nothing. */
const WORTHWHILE_SHARE = 0.1;

/** Logs a summary that stands for the older history from now on. The older steps stay in the log. */
export async function compact(loop: Loop, windowTokens: number, urgency: Urgency): Promise<void> {
  const { plan } = loop.log.transcript;
  // A summary that held a memory could not forget it.
  const messages = loop.log.transcript.conversation();
  const cut = cutPoint(messages, windowTokens, urgency);
  if (cut === 0) return;
  const older = messages.slice(0, cut);
  const kept = messages.slice(cut).map(withoutBoundReasoning);
  const { text, cost } = await loop.tracing.span('compact', {}, () =>
    summarise(loop, older, windowTokens),
  );
  const request = kept.some(({ role }) => role === 'user') ? undefined : latestRequest(loop);
  const sections = [
    `[Summary of the conversation so far]\n${text}`,
    plan.some(({ done }) => !done) &&
      `[Your plan]\n${plan.map((step) => `- [${step.done ? 'x' : ' '}] ${step.text}`).join('\n')}`,
    request &&
      `[The request that you are working on]\n${clip(request, Math.ceil(windowTokens / 10))}`,
  ];
  const summary = sections.filter(Boolean).join('\n\n');
  const snapshot = await loop.takeSnapshot(latestRequest(loop) ?? '');
  loop.log.append({ kind: 'compaction', summary, kept, plan, ...cost });
  if (snapshot) loop.log.append(snapshot);
}

/**
 * How many messages to summarise. The cut never falls between a call and its results. It keeps the
 * latest turn whole unless that alone crowds the window, and as many before it as fit a small share.
 */
export function cutPoint(messages: ModelMessage[], windowTokens: number, urgency: Urgency): number {
  if (urgency === 'everything') return messages.length;
  const sizes = messages.map(estimateMessageTokens);
  let cut = messages.length;
  let keptTokens = 0;
  for (let index = messages.length - 1; index >= 0; index--) {
    keptTokens += sizes[index] ?? 0;
    if (messages[index]?.role === 'tool') continue;
    const share = cut === messages.length ? LAST_TURN_SHARE : KEPT_SHARE;
    if (keptTokens > share * windowTokens) break;
    cut = index;
  }
  const freedTokens = sizes.slice(0, cut).reduce((sum, size) => sum + size, 0);
  if (freedTokens >= WORTHWHILE_SHARE * windowTokens) return cut;
  // The provider counts far more than we estimate, so only the latest turn is spared.
  const lastTurn = messages.findLastIndex(({ role }) => role !== 'tool');
  return urgency === 'overflow' ? lastTurn : 0;
}

function latestRequest({ log }: Loop): string | undefined {
  return log.steps.filter((step) => step.kind === 'input').findLast((step) => step.throughSeq)
    ?.text;
}
