import type { LoggedCall } from './rounds.ts';

const CUT_NOTE = /\n\[Cut at \d+ of (\d+) characters\. For more, call result_read .*\]$/;

/** Equal for two values that a tool takes alike: the order of keys and null fields aside. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_, inner: unknown) => {
    if (typeof inner !== 'object' || inner === null || Array.isArray(inner)) return inner;
    const given = Object.entries(inner).filter(([, field]) => field !== null);
    return Object.fromEntries(given.toSorted(([a], [b]) => (a < b ? -1 : 1)));
  });
}

/** Equal for two calls that ask for the same thing. Arguments that are no JSON count as written. */
export function signatureOf({ tool, input }: Pick<LoggedCall, 'tool' | 'input'>): string {
  try {
    return `${tool}\n${canonicalJson(JSON.parse(input))}`;
  } catch {
    return `${tool}\n${input}`;
  }
}

/** The length of the whole result, if the model got only its head. */
export function cutFrom({ tool, result }: LoggedCall): number | undefined {
  const length = tool === 'result_read' ? undefined : CUT_NOTE.exec(result?.text ?? '')?.[1];
  return length === undefined ? undefined : Number(length);
}
