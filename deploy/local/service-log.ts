import type { ChildProcess } from 'node:child_process';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { appendLog } from '#libs/servers';

const PINO_WARN = 40;
const PINO_ERROR = 50;

const logEntry = z.object({
  level: z.number(),
  service: z.string(),
  msg: z.string(),
  err: z.object({ message: z.string().optional() }).optional(),
});

/** All output goes to the file. The terminal gets only warnings and errors, one line each. */
export function followLog(child: ChildProcess, file: string): void {
  for (const input of [child.stdout, child.stderr]) {
    if (!input) continue;
    createInterface({ input }).on('line', (line) => {
      appendLog(file, `${line}\n`);
      const summary = summarise(line);
      if (summary) console.error(summary);
    });
  }
}

function summarise(line: string): string | undefined {
  const entry = parseEntry(line);
  if (!entry || entry.level < PINO_WARN) return undefined;
  const severity = entry.level < PINO_ERROR ? 'Warning' : 'Error';
  const text = [`${severity} in ${entry.service}`, entry.msg, entry.err?.message];
  // An error's message can quote outside text, which must not drive the terminal.
  return text
    .filter(Boolean)
    .join(': ')
    .replaceAll(/\p{Cc}+/gu, ' ');
}

function parseEntry(line: string) {
  try {
    return logEntry.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}
