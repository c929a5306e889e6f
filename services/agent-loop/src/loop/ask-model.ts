import { SpanKind } from '@opentelemetry/api';
import { genAi, spanKeys } from '#libs/contracts';
import { type ChatModel, ModelError, type ModelReply, problemCodeOf } from '#libs/models';
import { type Loop, RunProblem } from './ports.ts';

const ATTEMPTS = 4;
/** With a fallback to turn to, the first choice gets less patience. */
const ATTEMPTS_BEFORE_FALLBACK = 2;
const MAX_WAIT_MS = 120_000;
const MAX_WAIT_BEFORE_FALLBACK_MS = 10_000;

export function isOverflow(error: unknown): error is ModelError & { kind: 'overflow' } {
  return error instanceof ModelError && error.kind === 'overflow';
}

export function nextRound({ log }: Loop): number {
  return (log.steps.findLast((step) => step.kind === 'reply')?.round ?? 0) + 1;
}

/**
 * The one layer that retries a model. It tries each of a route's models in turn, and logs every
 * wait. A model that is given up on leaves the route, so the rest of the run does not wait for it
 * again. An overflow is passed on, because only a shorter request can help.
 */
export async function askRoute<Result>(
  loop: Loop,
  route: ChatModel[],
  ask: (model: ChatModel) => Promise<Result>,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    const [model, fallback] = route;
    if (!model) {
      throw new RunProblem('NO_MODEL', 'No model is set up. Add a key under Settings, Models.');
    }
    try {
      return await ask(model);
    } catch (error) {
      if (!(error instanceof ModelError) || isOverflow(error)) throw error;
      const waitMs = waitBeforeRetry(error, attempt, fallback !== undefined);
      const next = waitMs === null ? fallback : model;
      if (!next) throw new RunProblem(problemCodeOf(error), error.message, { cause: error });
      if (waitMs === null) {
        route.shift();
        attempt = 0;
      }
      const retry = { round: nextRound(loop), reason: error.message, model: next.name };
      loop.log.append({ kind: 'retry', ...retry, waitMs: waitMs ?? 0 });
      const attributes = { [spanKeys.wait]: 'retry' };
      await loop.tracing.span('wait retry', { attributes }, () =>
        loop.clock.sleep(waitMs ?? 0, loop.signal),
      );
    }
  }
}

/** Null if this model should not be tried again. */
function waitBeforeRetry(error: ModelError, attempt: number, hasFallback: boolean): number | null {
  if (!error.retryable || attempt >= (hasFallback ? ATTEMPTS_BEFORE_FALLBACK : ATTEMPTS))
    return null;
  const backoffMs = 250 * 2 ** attempt * (0.75 + Math.random() / 2);
  const waitMs = Math.ceil(error.retryAfterMs ?? backoffMs);
  return waitMs <= (hasFallback ? MAX_WAIT_BEFORE_FALLBACK_MS : MAX_WAIT_MS) ? waitMs : null;
}

/** One request, in a span. A request that is not a Round, such as a summary's, has no `round`. */
export function tracedReply(
  { tracing }: Pick<Loop, 'tracing'>,
  model: ChatModel,
  round: number | undefined,
  request: () => Promise<ModelReply>,
): Promise<ModelReply> {
  const attributes = {
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': model.provider,
    'gen_ai.request.model': model.name,
    [spanKeys.round]: round,
  };
  return tracing.span(`chat ${model.name}`, { kind: SpanKind.CLIENT, attributes }, async (span) => {
    const reply = await request().catch((error: unknown) => {
      if (error instanceof ModelError) span.setAttribute('error.type', error.kind);
      throw error;
    });
    span.setAttributes({
      'gen_ai.response.finish_reasons': [reply.finish],
      'gen_ai.usage.input_tokens': reply.usage.inputTokens,
      'gen_ai.usage.cache_read.input_tokens': reply.usage.cachedTokens,
      'gen_ai.usage.output_tokens': reply.usage.outputTokens,
      [genAi.cost]: model.costUsd(reply.usage) ?? undefined,
    });
    return reply;
  });
}
