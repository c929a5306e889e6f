import type { Settings } from './settings.ts';

const MB = 2 ** 20;
const SUPERVISOR_BYTES = 64 * MB;
const SPARE_PROCESSES = 32;

export type Limits = ReturnType<typeof limitsOf>;

/**
 * The supervisor ends a command that passes a limit, and can say why. The hard limits lie a little
 * higher, and are the kernel's, for what grows between two of its looks.
 */
export function limitsOf(settings: Settings, hasFolder: boolean) {
  const memoryBytes = settings.ROOKERY_SANDBOX_MEMORY_MB * MB;
  const tmpBytes = memoryBytes / 2;
  const shmBytes = memoryBytes / 8;
  const quotaBytes = settings.ROOKERY_SANDBOX_DISK_MB * MB;
  const diskBytes = hasFolder ? quotaBytes : Math.min(quotaBytes, tmpBytes);
  const inMemoryBytes = tmpBytes + shmBytes + (hasFolder ? 0 : diskBytes);
  return {
    memoryBytes,
    hardMemoryBytes: memoryBytes + inMemoryBytes + SUPERVISOR_BYTES,
    processes: settings.ROOKERY_SANDBOX_PROCESSES,
    hardProcesses: settings.ROOKERY_SANDBOX_PROCESSES + SPARE_PROCESSES,
    cpus: settings.ROOKERY_SANDBOX_CPUS,
    diskBytes,
    tmpBytes,
    shmBytes,
  };
}

export function formatSize(bytes: number): string {
  return bytes < MB ? `${bytes} bytes` : `${Number((bytes / MB).toFixed(1))} MB`;
}
