interface Stoppable {
  stop: () => Promise<void>;
}

/** Waits for things that are starting side by side. If one fails, the others are stopped. */
export async function startAll<T extends Stoppable>(
  starting: Promise<T>[],
): Promise<Stoppable & { running: T[] }> {
  const results = await Promise.allSettled(starting);
  const running = results.flatMap((result) =>
    result.status === 'fulfilled' ? [result.value] : [],
  );
  const stop = async () => {
    await Promise.all(running.map((each) => each.stop()));
  };
  const failure = results.find((result) => result.status === 'rejected');
  if (!failure) return { running, stop };
  await stop();
  throw failure.reason;
}
