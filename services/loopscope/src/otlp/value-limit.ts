import { AppError } from '#libs/contracts';

/** An empty value is two bytes to send and hundreds to hold, so a limit on bytes is not enough. */
const MAX_VALUES = 1_000_000;

/** Gives a function to call for each value of one request. It throws once they are too many. */
export function valueCounter(): (count?: number) => void {
  let total = 0;
  return (count = 1) => {
    if ((total += count) <= MAX_VALUES) return;
    const message = `A request can hold at most ${MAX_VALUES} values. Send smaller batches.`;
    throw new AppError('TOO_LARGE', message);
  };
}

export function limitValues(json: unknown): unknown {
  const count = valueCounter();
  const found = [json];
  for (const value of found) {
    if (typeof value !== 'object' || value === null) continue;
    const inner: unknown[] = Array.isArray(value) ? value : Object.values(value);
    count(inner.length);
    for (const each of inner) found.push(each);
  }
  return json;
}
