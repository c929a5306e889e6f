import { z } from 'zod';
import { nothing } from './fields.ts';
import { anonymousOperation, type ServiceName } from './operation.ts';

/** Answers once the service has started, for as long as it reaches what it depends on. */
export function checkHealth(service: ServiceName) {
  return anonymousOperation({
    subject: `${service}.health.check`,
    input: z.object({}),
    output: nothing,
    timeoutMs: 1000,
  });
}
