import { z } from 'zod';
import { nothing } from './fields.ts';
import { anonymousOperation, type ServiceName, serviceNames } from './operation.ts';

/** Those with a schema of their own, and sandboxd. */
export const everyService: ServiceName[] = [...serviceNames, 'sandboxd'];

/** Answers once the service has started, for as long as it reaches what it depends on. */
export function checkHealth(service: ServiceName) {
  return anonymousOperation({
    subject: `${service}.health.check`,
    input: z.object({}),
    output: nothing,
    timeoutMs: 1000,
  });
}
