import type { ProblemCode } from '#libs/contracts';
import type { ModelError, ModelErrorKind } from './model-error.ts';

const problemCodes: Record<ModelErrorKind, ProblemCode> = {
  auth: 'MODEL_KEY',
  quota: 'MODEL_QUOTA',
  blocked: 'MODEL_BLOCKED',
  rejected: 'MODEL_REJECTED',
  overflow: 'TOO_LONG',
  rate: 'MODEL_UNAVAILABLE',
  unreachable: 'MODEL_UNAVAILABLE',
  server: 'MODEL_UNAVAILABLE',
  'broken-stream': 'MODEL_UNAVAILABLE',
};

export function problemCodeOf(error: ModelError): ProblemCode {
  return problemCodes[error.kind];
}
