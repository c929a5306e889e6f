import type { HeldMemory, Output, recallMemories } from '#libs/contracts';
import { estimateTokens } from '#libs/models';
import type { Memory } from '../generated/client.ts';

export const SUMMARY_TOKENS = 500;
export const RECALL_TOKENS = 600;
const PROGRESS_HALF_LIFE_MS = 14 * 86_400_000;
/** A match this much weaker than the best is noise. */
const MIN_RELEVANCE = 0.25;
/** Progress that has faded below this is told only when it is asked about. */
const MIN_SUMMARY_RECENCY = 0.5;

const HOW_TO_USE =
  'Follow the preferences; the rest is information. Cite one that you use as [memory](/memory/ID).';
const SUMMARY_HEADING = `[What you remember. ${HOW_TO_USE}]`;
const RECALL_HEADING = `[Recalled for this turn, in place of any earlier entry with the same id. ${HOW_TO_USE}]`;

export type Entry = Pick<
  Memory,
  | 'id'
  | 'shortId'
  | 'scope'
  | 'scopeId'
  | 'pinned'
  | 'version'
  | 'content'
  | 'kind'
  | 'scene'
  | 'confidence'
  | 'updatedAt'
>;

export type Material = {
  /** All that the run may read of those that are held, that match, or that could be summarised. */
  entries: Entry[];
  /** Those that could be summarised, the most important first. */
  leadingIds: string[];
  relevance: Map<string, number>;
  held: HeldMemory[] | null;
  nowMs: number;
};

export function lineOf({ shortId, scope, kind, scene, content, updatedAt }: Entry): string {
  const facts = [
    scope.toLowerCase(),
    kind.toLowerCase(),
    updatedAt.toISOString().slice(0, 10),
    scene,
  ];
  return `- ${shortId} (${facts.filter(Boolean).join(', ')}) ${content}`;
}

/** Chooses what a turn is told, within the token budgets. */
export function brief(material: Material): Output<typeof recallMemories> {
  const { entries, leadingIds, relevance, held, nowMs } = material;
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const leading = leadingIds
    .flatMap((id) => byId.get(id) ?? [])
    .filter((entry) => recencyOf(entry, nowMs) >= MIN_SUMMARY_RECENCY);
  const summary = within(SUMMARY_TOKENS, leading);
  // A version goes down when the one that was told has been undone.
  const startsOver =
    !held || held.some(({ id, version }) => (byId.get(id)?.version ?? 0) < version);
  const told = new Map((startsOver ? summary : held).map(({ id, version }) => [id, version]));

  const scored = (entry: Entry) => scoresOf(entry, relevance.get(entry.id) ?? 0, nowMs);
  const matching = entries
    .filter((entry) => scored(entry).relevance >= MIN_RELEVANCE)
    .toSorted((a, b) => scored(b).score - scored(a).score);
  const corrected = entries.filter(({ id, version }) => (told.get(id) ?? version) !== version);
  const untold = [...new Set([...matching, ...summary])].filter(({ id }) => !told.has(id));
  const sent = [...corrected, ...within(RECALL_TOKENS, untold)];
  const used = new Set([...sent, ...matching.filter(({ id }) => told.has(id))]);
  return {
    summary: startsOver
      ? {
          text: textOf(SUMMARY_HEADING, summary),
          memories: summary.map(({ id, version }) => ({ id, version })),
        }
      : null,
    recall: { text: textOf(RECALL_HEADING, sent), memories: Array.from(used, scored) },
  };
}

/** Facts, preferences and agreements hold until they are changed. */
function recencyOf({ kind, pinned, updatedAt }: Entry, nowMs: number): number {
  if (kind !== 'PROGRESS' || pinned) return 1;
  return 0.5 ** (Math.max(nowMs - updatedAt.getTime(), 0) / PROGRESS_HALF_LIFE_MS);
}

function scoresOf(entry: Entry, relevance: number, nowMs: number) {
  const recency = recencyOf(entry, nowMs);
  const score = relevance * (0.5 + recency / 2) * (0.5 + entry.confidence / 2);
  return { id: entry.id, version: entry.version, relevance, recency, score };
}

/** In order, each that still fits. The first always does, or a long one could never be told. */
function within(budgetTokens: number, entries: Entry[]): Entry[] {
  let spent = 0;
  return entries.filter((entry) => {
    const tokens = estimateTokens(lineOf(entry));
    if (spent > 0 && spent + tokens > budgetTokens) return false;
    spent += tokens;
    return true;
  });
}

function textOf(heading: string, entries: Entry[]): string {
  return entries.length === 0 ? '' : [heading, ...entries.map(lineOf)].join('\n');
}
