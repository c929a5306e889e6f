import { isMessage } from '../inspect/journal.ts';
import type { LoggedStep } from '../log/steps.ts';

/** The line that gives a message's time and speaker. */
const HEADING = /^\[\w{3} \d{4}-.*\] .*:$/gm;

/** The place of the message in the batch that these steps end with, or -1 if that has none. */
export function messageInBatch(steps: readonly LoggedStep[]): number {
  const place = steps.findLastIndex(isMessage);
  return place > steps.findLastIndex((step) => step.kind === 'reply') ? place : -1;
}

/**
 * Puts `message` in the place of `said`, if the last batch holds that, and else adds it to the batch
 * under the heading of the last message.
 */
export function withMessage(
  steps: LoggedStep[],
  said: string | null,
  message: string,
): LoggedStep[] {
  const last = steps.findLast(isMessage);
  const place = messageInBatch(steps);
  const from = place >= 0 && said && last ? `${last.text}\n`.lastIndexOf(`:\n${said}\n`) : -1;
  if (!last || !said || from < 0) {
    const text = [last?.text.match(HEADING)?.at(-1) ?? [], message].flat().join('\n');
    return [...steps, { kind: 'input', text, at: steps.at(-1)?.at ?? 0 }];
  }
  const text = `${last.text.slice(0, from)}:\n${message}${last.text.slice(from + said.length + 2)}`;
  // A compaction that followed holds the old words. The loop makes another if it needs one.
  const isStale = steps.slice(place).some((step) => step.kind === 'compaction');
  return [...steps.slice(0, place), { ...last, text }, ...(isStale ? [] : steps.slice(place + 1))];
}
