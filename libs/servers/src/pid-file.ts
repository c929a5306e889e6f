import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { identifyProcess, stopProcess } from '#libs/programs';

/** A pid file is for people. This one beside it can tell the process from a later one with its id. */
const identityFile = (pidFile: string) => `${pidFile}.identity`;

export function recordProcess(pidFile: string, { pid }: { pid?: number | undefined }): void {
  if (pid === undefined) return;
  writeFileSync(identityFile(pidFile), identifyProcess(pid) ?? '');
  writeFileSync(pidFile, `${pid}\n`);
}

/** Stops the process that the file was written for, if that one still runs, and removes the file. */
export async function stopRecorded(pidFile: string, signal: NodeJS.Signals): Promise<void> {
  if (existsSync(identityFile(pidFile))) {
    await stopProcess(readFileSync(identityFile(pidFile), 'utf8'), signal);
  }
  for (const file of [pidFile, identityFile(pidFile)]) rmSync(file, { force: true });
}
