import type { SandboxExit } from '#libs/contracts';
import { formatSize, type Limits } from '../limits.ts';

export function folderFull({ diskBytes }: Limits): string {
  return `The working folder is over its quota of ${formatSize(diskBytes)}. Nothing can be written until a command has deleted some files.`;
}

export function exitMessage(
  reason: SandboxExit['reason'],
  limits: Limits,
  asked: { timeoutMs: number; maxOutputBytes: number | null },
): string | null {
  return {
    exited: null,
    stopped: 'The command was stopped.',
    lost: 'The sandbox ended while the command ran.',
    timeout: `The command was killed after its time limit of ${asked.timeoutMs / 1000} s.`,
    output: `The command was killed for printing more than ${formatSize(asked.maxOutputBytes ?? 0)}.`,
    memory: `The command was killed for passing the sandbox's ${formatSize(limits.memoryBytes)} of memory.`,
    processes: `The command was killed for passing the sandbox's ${limits.processes} processes and threads.`,
    disk: folderFull(limits),
  }[reason];
}
