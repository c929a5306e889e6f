import {
  type DraftFrame,
  hasEnded,
  type OutputFrame,
  type RunEvent,
  type RunFrame,
  type ShownStep,
} from '#libs/contracts';

type Said = NonNullable<ShownStep['said']>;

/** Turns frames that can be late, repeated or missing into events with no gap or repeat. */
export class RunFollower {
  /** The place in the log of the next step that it needs. */
  next = 0;
  ended = false;
  /** The text that has been given for the reply at `next`. */
  #given: Said | undefined;
  readonly #printed = new Map<number, string>();

  /** Null if something before this frame is missing, so that the run must be replayed from `next`. */
  take(frame: RunFrame): RunEvent[] | null {
    if (frame.kind === 'draft') return this.#takeDraft(frame);
    if (frame.kind === 'output') return this.#takeOutput(frame);
    if (frame.from > this.next) return null;
    return frame.steps.slice(this.next - frame.from).flatMap((step) => this.#takeStep(step));
  }

  #takeOutput({ round, call, text }: OutputFrame): RunEvent[] {
    if (this.#printed.get(call) === text) return [];
    this.#printed.set(call, text);
    return [{ type: 'ToolPrinted', round, call, output: text }];
  }

  #takeDraft({ step, round, text, reasoning }: DraftFrame): RunEvent[] | null {
    if (step < this.next) return [];
    const given = this.#given ?? { text: '', reasoning: '' };
    const inReach = text.offset <= given.text.length && reasoning.offset <= given.reasoning.length;
    if (step > this.next || !inReach) return null;
    return this.#give(
      round,
      text.text.slice(given.text.length - text.offset),
      reasoning.text.slice(given.reasoning.length - reasoning.offset),
    );
  }

  #takeStep({ said, events }: ShownStep): RunEvent[] {
    const rest = said ? this.#giveRest(said) : [];
    this.#given = undefined;
    this.#printed.clear();
    this.next++;
    for (const event of events)
      if (event.type === 'StatusChanged') this.ended = hasEnded(event.status);
    return [...rest, ...events];
  }

  #giveRest({ round, text, reasoning }: Said): RunEvent[] {
    const given = this.#given;
    if (given && text.startsWith(given.text) && reasoning.startsWith(given.reasoning)) {
      return this.#give(
        round,
        text.slice(given.text.length),
        reasoning.slice(given.reasoning.length),
      );
    }
    this.#given = undefined;
    return this.#give(round, text, reasoning);
  }

  #give(round: number, text: string, reasoning: string): RunEvent[] {
    const events: RunEvent[] = this.#given ? [] : [{ type: 'RoundStarted', round }];
    this.#given ??= { round, text: '', reasoning: '' };
    this.#given.text += text;
    this.#given.reasoning += reasoning;
    if (reasoning) events.push({ type: 'ReasoningDelta', round, text: reasoning });
    if (text) events.push({ type: 'TextDelta', round, text });
    return events;
  }
}
