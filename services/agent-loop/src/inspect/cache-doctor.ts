import type { CacheReport, RequestDifference, RequestPart } from '#libs/contracts';
import type { Setup } from '../loop/ports.ts';
import { type Entry, splitRequest } from './request-parts.ts';
import { type LoggedRound, messagesOf } from './rounds.ts';

const SAME_LENGTH = 80;
const EXCERPT_LENGTH = 240;
/** Providers cache in blocks, so a hit falls somewhat short of the previous request. */
const HIT_SHARE = 0.5;

type Placed = Entry & { kind: RequestPart['kind']; rank: number };

export type SetupOf = (round: LoggedRound) => Setup;

/** Whether a request extends the one before it, and if not where it departs and what that cost. */
export function diagnose(round: LoggedRound, setupOf: SetupOf): CacheReport {
  const { previous } = round;
  const causes = round.leadUp.flatMap((step) => (step.kind === 'prefix' ? step.cause : []));
  const unharmed = { cause: null, difference: null, lostTokens: 0, lostUsd: null };
  if (!previous) {
    // What a narrower audience was sent cannot be shown, so there is nothing to compare with.
    const cause = causes.find((each) => each === 'audience') ?? null;
    const state = cause ? 'BROKEN' : 'FIRST';
    return { ...unharmed, state, cause, acrossRuns: cause !== null, idleMs: null };
  }
  const gap = { acrossRuns: !previous.own, idleMs: Math.max(round.sentAt - previous.endedAt, 0) };
  const loss = lossOf(round, previous);
  const difference = firstDifference(previous, round, setupOf);
  if (difference) {
    return { state: 'BROKEN', cause: causeOf(difference, causes), difference, ...gap, ...loss };
  }
  const missed = loss.lostTokens > (1 - HIT_SHARE) * (previous.reply?.usage.inputTokens ?? 0);
  if (missed) return { ...unharmed, state: 'MISSED', ...gap, ...loss };
  return { ...unharmed, state: 'EXTENDS', ...gap };
}

function causeOf({ part }: RequestDifference, logged: string[]): string | null {
  if (part === null) return 'model';
  if (part === 'TOOLS' || part === 'SYSTEM') return 'setup';
  return logged.find((cause) => cause !== 'model' && cause !== 'setup') ?? null;
}

/** The tokens that a request which extended the previous one would have read from the cache. */
function lossOf({ reply, model }: LoggedRound, previous: LoggedRound) {
  if (!reply || reply.usage.estimated) return { lostTokens: 0, lostUsd: null };
  const { inputTokens, cachedTokens, cacheWriteTokens } = reply.usage;
  const cacheable = Math.min(previous.reply?.usage.inputTokens ?? 0, inputTokens);
  const lostTokens = Math.max(cacheable - cachedTokens, 0);
  const saving = model?.cacheSavingUsd ?? null;
  const rewriting = (model?.cacheWriteUsd ?? 0) * Math.min(lostTokens, cacheWriteTokens);
  return { lostTokens, lostUsd: saving === null ? null : saving * lostTokens + rewriting };
}

function firstDifference(earlier: LoggedRound, later: LoggedRound, setupOf: SetupOf) {
  if (earlier.prefix?.model !== later.prefix?.model || seesImagesOtherwise(earlier, later)) {
    const [before = '', after = ''] = [earlier, later].map(({ model }) => model?.shape.model);
    return { part: null, entry: null, offset: 0, same: '', before, after };
  }
  if (earlier.history === later.history && earlier.prefix?.setup === later.prefix?.setup)
    return null;

  const [was = [], is = []] = [earlier, later].map((round) =>
    inOrder(splitRequest(round, setupOf(round))),
  );
  for (const [index, old] of was.entries()) {
    const now = is[index];
    if (now?.text === old.text && now.label === old.label) continue;
    // An entry that only one of them has is set against nothing, not against the one after it.
    const removed = !now || comesBefore(old, now);
    const added = !removed && comesBefore(now, old);
    const { kind, label } = removed ? old : now;
    const texts = excerpts(added ? '' : old.text, removed ? '' : now.text);
    return { part: kind, entry: label, ...texts };
  }
  return null;
}

/** A model that cannot see images is sent a note in their place. */
function seesImagesOtherwise(earlier: LoggedRound, later: LoggedRound): boolean {
  if (earlier.model?.shape.acceptsImages === later.model?.shape.acceptsImages) return false;
  return messagesOf(earlier).some((message) => message.role === 'user' && message.images);
}

/** One request's batch is the next one's history, so the two rank alike. */
function inOrder(parts: RequestPart[]): Placed[] {
  const history = parts.findIndex(({ kind }) => kind === 'HISTORY');
  return parts.flatMap(({ kind, entries }, place) =>
    entries.map((entry) => ({ ...entry, kind, rank: Math.min(place, history) })),
  );
}

/** Tools are sent in the order of their names. */
function comesBefore(one: Placed, other: Placed): boolean {
  if (one.rank !== other.rank) return one.rank < other.rank;
  return one.kind === 'TOOLS' && one.label < other.label;
}

function excerpts(before: string, after: string) {
  let offset = 0;
  while (offset < before.length && before[offset] === after[offset]) offset++;
  // Two characters can share the first half of a surrogate pair.
  if (/[\uD800-\uDBFF]/.test(before[offset - 1] ?? '')) offset--;
  const part = (text: string, from: number, to: number) =>
    text.slice(Math.max(from, 0), to).toWellFormed();
  return {
    offset,
    same: part(before, offset - SAME_LENGTH, offset),
    before: part(before, offset, offset + EXCERPT_LENGTH),
    after: part(after, offset, offset + EXCERPT_LENGTH),
  };
}
