import { setTimeout as sleep } from 'node:timers/promises';

/** Tries until `check` stops throwing, and gives its result, or its last error after 30 s. */
export async function eventually<T>(check: () => T | Promise<T>, timeoutMs = 30_000): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(20);
    }
  }
}
