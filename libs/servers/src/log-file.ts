import { appendFileSync, renameSync, statSync } from 'node:fs';

const MAX_LOG_BYTES = 20_000_000;

/** Appends to a private log. A full one becomes `FILE.1`, in place of the one before it. */
export function appendLog(file: string, text: string): void {
  try {
    appendFileSync(file, text, { mode: 0o600 });
    if (statSync(file).size > MAX_LOG_BYTES) renameSync(file, `${file}.1`);
  } catch {
    // A full disk must not end the supervisor, or hide what the process said about it.
    process.stderr.write(text);
  }
}
