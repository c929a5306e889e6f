import { exitWithError } from '#libs/programs';

/**
 * The life of a long-running command. `start` puts what it starts on the stack, which is unwound
 * when it fails or a signal comes.
 */
export async function runUntilSignalled(
  start: (started: AsyncDisposableStack) => Promise<void>,
): Promise<never> {
  // The handlers stay: one Ctrl-C arrives from the terminal, and again from each parent.
  const signalled = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
  const started = new AsyncDisposableStack();
  try {
    await Promise.race([start(started).then(() => signalled), signalled]).finally(() =>
      started.disposeAsync(),
    );
  } catch (error) {
    exitWithError(error);
  }
  // A signal during start-up leaves work in flight. Its processes are tethered to this one.
  process.exit(0);
}
