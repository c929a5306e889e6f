import { clip, type DraftFrame } from '#libs/contracts';
import { type ChatModel, estimateRequestTokens, estimateTokens } from '#libs/models';
import type { Draft } from '../log/run-signals.ts';
import type { LiveReply, RunLog, Setup } from '../loop/ports.ts';

const BATCH_MS = 15;

export type DraftParts = {
  log: RunLog;
  setup: Setup;
  model: ChatModel;
  round: number;
  send(frame: DraftFrame): void;
};

/** A reply while it streams. Its first piece goes out at once, and the rest in small batches. */
export class DraftStream implements LiveReply {
  readonly #parts: DraftParts;
  readonly #step: number;
  readonly #whole = { text: '', reasoning: '' };
  readonly #unsent = { text: '', reasoning: '' };
  #pausing = false;
  #closed = false;

  constructor(parts: DraftParts) {
    this.#parts = parts;
    this.#step = parts.log.steps.length;
  }

  readonly onText = (text: string) => this.#add('text', text);
  readonly onReasoning = (text: string) => this.#add('reasoning', text);

  /** Followers get what is left from the logged reply. */
  close(): void {
    this.#closed = true;
  }

  /** Null before the model has said anything, and once the reply's place in the log is taken. */
  draft(): Draft | null {
    const { log, setup, model, round } = this.#parts;
    const { text, reasoning } = this.#whole;
    if (log.steps.length !== this.#step || text + reasoning === '') return null;
    const usage = {
      inputTokens: estimateRequestTokens({ ...setup, messages: log.transcript.messages }),
      cachedTokens: 0,
      cacheWriteTokens: 0,
      outputTokens: estimateTokens(text + reasoning),
      estimated: true,
    };
    const said = { round, model: model.name, text, reasoning, calls: [] };
    const cost = { usage, costUsd: model.costUsd(usage) };
    return { step: this.#step, reply: { kind: 'reply', ...said, finish: 'stopped', ...cost } };
  }

  #add(part: 'text' | 'reasoning', text: string): void {
    this.#whole[part] += text;
    this.#unsent[part] += text;
    if (!this.#pausing) this.#send();
  }

  #send(): void {
    const text = this.#take('text');
    const reasoning = this.#take('reasoning');
    this.#pausing = text.text + reasoning.text !== '';
    if (this.#closed || !this.#pausing) return;
    this.#parts.send({
      kind: 'draft',
      step: this.#step,
      round: this.#parts.round,
      text,
      reasoning,
    });
    setTimeout(() => this.#send(), BATCH_MS);
  }

  /** Half a character waits for its other half. */
  #take(part: 'text' | 'reasoning') {
    const offset = this.#whole[part].length - this.#unsent[part].length;
    const text = clip(this.#unsent[part], Infinity);
    this.#unsent[part] = this.#unsent[part].slice(text.length);
    return { offset, text };
  }
}
