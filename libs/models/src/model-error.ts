export type ModelErrorKind =
  | 'auth'
  | 'quota'
  | 'blocked'
  | 'rejected'
  | 'overflow'
  | 'rate'
  | 'unreachable'
  | 'server'
  | 'broken-stream';

const RETRYABLE = new Set<ModelErrorKind>(['rate', 'unreachable', 'server', 'broken-stream']);

/** Its message names the cause for the person who asked, and never holds the key. */
export class ModelError extends Error {
  readonly kind: ModelErrorKind;
  readonly retryAfterMs: number | undefined;

  constructor(
    kind: ModelErrorKind,
    message: string,
    options: ErrorOptions & { retryAfterMs?: number } = {},
  ) {
    super(message, options);
    this.name = 'ModelError';
    this.kind = kind;
    this.retryAfterMs = options.retryAfterMs;
  }

  get retryable(): boolean {
    return RETRYABLE.has(this.kind);
  }
}
