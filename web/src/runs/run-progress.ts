import type {
  ApprovalFragment,
  RunEventFragment,
  RunStatus,
  ToolOutcome,
} from '../generated/graphql.ts';

export interface Call {
  call: number;
  tool: string;
  input: string;
  /** The end of what it has printed while under way. */
  printed?: string;
  result?: { outcome: ToolOutcome; output: string };
  approval?: ApprovalFragment;
  question?: { question: string; choices: string[] };
}

export interface Round {
  round: number;
  reasoning: string;
  text: string;
  calls: Call[];
  /** The summary, if history was compacted after this Round. Round 0 holds one made before any. */
  compaction?: string;
}

export interface RunProgress {
  status?: RunStatus;
  rounds: Round[];
  plan: { text: string; done: boolean }[];
  retry?: { reason: string; model: string; retryAt: string };
  /** Grows with every event however text is cut into pieces, so two tellings can be compared. */
  extent: number;
}

export const noProgress: RunProgress = { rounds: [], plan: [], extent: 0 };

export function isActive(status: RunStatus): boolean {
  return status === 'QUEUED' || status === 'RUNNING' || status === 'WAITING';
}

function upsert<Item>(
  items: Item[],
  matches: (item: Item) => boolean,
  blank: Item,
  change: (item: Item) => Partial<Item>,
): Item[] {
  const all = items.some(matches) ? items : [...items, blank];
  return all.map((item) => (matches(item) ? { ...item, ...change(item) } : item));
}

function inRound({ rounds }: RunProgress, round: number, change: (round: Round) => Partial<Round>) {
  const blank: Round = { round, reasoning: '', text: '', calls: [] };
  return { rounds: upsert(rounds, (item) => item.round === round, blank, change) };
}

function inCall(
  progress: RunProgress,
  { round, call }: { round: number; call: number },
  fields: Partial<Call>,
) {
  const blank: Call = { call, tool: '', input: '' };
  return inRound(progress, round, ({ calls }) => ({
    calls: upsert(
      calls,
      (item) => item.call === call,
      blank,
      () => fields,
    ),
  }));
}

const forgetText = () => ({ text: '', reasoning: '' });

function changesFor(progress: RunProgress, event: RunEventFragment): Partial<RunProgress> {
  switch (event.__typename) {
    case 'StatusChanged':
      return { status: event.status };
    case 'RoundStarted':
      return { ...inRound(progress, event.round, forgetText), retry: undefined };
    case 'RetryScheduled':
      return { ...inRound(progress, event.round, forgetText), retry: event };
    case 'TextDelta':
      return inRound(progress, event.round, ({ text }) => ({ text: text + event.text }));
    case 'ReasoningDelta':
      return inRound(progress, event.round, ({ reasoning }) => ({
        reasoning: reasoning + event.text,
      }));
    case 'ToolCalled':
      return inCall(progress, event, { tool: event.tool, input: event.input });
    case 'ToolPrinted':
      return inCall(progress, event, { printed: event.output });
    case 'ToolFinished':
      return inCall(progress, event, { result: event });
    case 'ApprovalRequested':
      return inCall(progress, event, { approval: event.approval });
    case 'QuestionAsked':
      return inCall(progress, event, { question: event });
    case 'PlanChanged':
      return { plan: event.steps };
    case 'ContextCompacted':
      return inRound(progress, progress.rounds.at(-1)?.round ?? 0, () => ({
        compaction: event.summary,
      }));
  }
}

/** The one reducer, for both a run's logged events and its live ones. */
export function advance(progress: RunProgress, event: RunEventFragment): RunProgress {
  // A replay tells only the latest status and output, so those are not counted.
  const passing = event.__typename === 'StatusChanged' || event.__typename === 'ToolPrinted';
  const size = 'text' in event ? event.text.length : Number(!passing);
  return { ...progress, ...changesFor(progress, event), extent: progress.extent + size };
}
