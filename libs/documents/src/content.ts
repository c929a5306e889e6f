/** The first rows of a table, each cell as text. */
export type Sheet = { name: string; rows: string[][]; rowCount: number; columnCount: number };

export type Content = {
  text: string;
  /** The text goes on past what is given. */
  truncated?: boolean;
  /** For CSV, TSV and XLSX. */
  sheets?: Sheet[];
  /** For DOCX and HTML. It comes from the document, so show it only in a sandbox. */
  html?: string;
};

/** Where on the web a file came from, and the encoding that its server named. */
export type Origin = { url: string; charset?: string };

export type Problem =
  | 'UNSUPPORTED'
  | 'CORRUPT'
  | 'ENCRYPTED'
  | 'TOO_LARGE'
  | 'TOO_SLOW'
  | 'NO_TEXT';
export type Reading = Content | { problem: Problem };

export const MAX_TEXT_LENGTH = 10_000_000;

/** Thrown by a reader that knows why there is no text. */
export class Unreadable extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem);
    this.problem = problem;
  }
}
