export type Cell = string | number | boolean | null;
export type Table = { columns: string[]; rows: Cell[][] };

export type TableAnswer = Table & {
  /** There are more rows than were given. */
  truncated: boolean;
  /** What was left out of the file, or read otherwise than one might expect. */
  notes: string[];
};

export type ChartKind = 'bar' | 'line' | 'pie' | 'scatter';

/** What is wrong with a file or a request, in words for whoever asked. */
export class Refusal extends Error {}

export const quoted = (value: string) => JSON.stringify(value.slice(0, 80));
