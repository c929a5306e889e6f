import type { Plan } from '#libs/contracts';
import type { ModelMessage, ToolCall } from '#libs/models';
import type { CallPlace, ModelStep, PrefixCause, ReplyStep, ResultStep, Step } from './steps.ts';

export type OpenCall = CallPlace & {
  toolCall: ToolCall;
  /** What a person has already been asked for, if anything. */
  asked?: 'approval' | 'question';
};

/** An agent's history, folded from steps. The same steps always give the same messages. */
export class Transcript {
  messages: ModelMessage[] = [];
  /** The latest reply, until something else is said. */
  reply: ReplyStep | undefined;
  /** The calls of that reply which have no result yet. */
  openCalls: OpenCall[] = [];
  /** The last message of the conversation that the agent has been given. */
  throughSeq = 0;
  plan: Plan = [];
  /** The provider's own count of the first `messages` messages, with the system text and tools. */
  measured: { tokens: number; messages: number } | undefined;
  model: ModelStep | undefined;
  #prefix: { setup: string; model: string } | undefined;
  #emptyCause: PrefixCause;
  #results: ModelMessage[] = [];

  constructor(steps: Step[], firstCause: PrefixCause = 'first') {
    this.#emptyCause = firstCause;
    for (const step of steps) this.apply(step);
  }

  /** Null if a request with this setup and model extends the previous one. */
  newPrefixCause(setup: string, model: string): PrefixCause | null {
    if (!this.#prefix) return this.#emptyCause;
    if (this.#prefix.model !== model) return 'model';
    return this.#prefix.setup === setup ? null : 'setup';
  }

  apply(step: Step): void {
    switch (step.kind) {
      case 'prefix':
        this.#prefix = step;
        this.measured = undefined;
        break;
      case 'model':
        this.model = step;
        break;
      case 'input':
        this.messages.push({ role: 'user', text: step.text, images: step.images });
        this.throughSeq = step.throughSeq ?? this.throughSeq;
        this.reply = undefined;
        break;
      case 'reply':
        this.#addReply(step);
        break;
      case 'result':
        this.#addResult(step);
        break;
      case 'approval':
      case 'question':
        for (const open of this.openCalls) if (open.call === step.call) open.asked = step.kind;
        break;
      case 'compaction':
        this.messages = [{ role: 'user', text: step.summary }, ...step.kept];
        this.plan = step.plan;
        this.#prefix = undefined;
        this.model = undefined;
        this.#emptyCause = 'compaction';
        this.measured = undefined;
        break;
      case 'status':
      case 'retry':
        break;
    }
  }

  #addReply(reply: ReplyStep): void {
    const { round, text, calls, replay, usage } = reply;
    this.reply = reply;
    this.openCalls = calls.map((toolCall, call) => ({ round, call, toolCall }));
    this.#results = [];
    // Providers refuse an assistant message with nothing in it.
    if (isEmpty(reply)) return;
    if (!usage.estimated) {
      this.measured = { tokens: usage.inputTokens, messages: this.messages.length };
    }
    this.messages.push({ role: 'assistant', text, calls, replay });
  }

  /** Results join the history together, in the order of their calls, whichever came first. */
  #addResult(result: ResultStep): void {
    const open = this.openCalls.find(({ call }) => call === result.call);
    if (!open) throw new Error(`Call ${result.round}.${result.call} already has a result.`);
    const { id: callId, name } = open.toolCall;
    const isError = result.outcome !== 'OK';
    this.#results[result.call] = { role: 'tool', callId, name, text: result.text, isError };
    this.plan = result.plan ?? this.plan;
    this.openCalls = this.openCalls.filter((each) => each !== open);
    if (this.openCalls.length === 0) this.messages.push(...this.#results);
  }
}

export function isEmpty(reply: ReplyStep): boolean {
  return reply.calls.length === 0 && reply.text.trim() === '';
}

/** Text for the people in the conversation, as opposed to a remark before tool calls. */
export function isAnswer(reply: ReplyStep): boolean {
  return reply.calls.length === 0 && !isEmpty(reply);
}
