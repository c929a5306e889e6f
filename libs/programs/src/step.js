const REMINDER_MS = 15_000;

/**
 * Shows progress on stderr around slow work. Whole lines only, because steps run side by side and
 * the output is often a log file.
 * @template T
 * @param {string} label
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function step(label, work) {
  const startedMs = performance.now();
  const elapsed = () => `${((performance.now() - startedMs) / 1000).toFixed(1)} s`;
  console.error(`${label}…`);
  const reminder = setInterval(() => console.error(`${label}… ${elapsed()}`), REMINDER_MS);
  try {
    const result = await work();
    console.error(`${label}: done in ${elapsed()}`);
    return result;
  } finally {
    clearInterval(reminder);
  }
}
