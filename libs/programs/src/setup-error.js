/** Something the user can put right. Its message says how, and is shown without a stack trace. */
export class SetupError extends Error {
  /** @override */
  name = 'SetupError';
}

/**
 * Ends a command that failed.
 * @param {unknown} error
 * @returns {never}
 */
export function exitWithError(error) {
  console.error(error instanceof SetupError ? error.message : error);
  process.exit(1);
}
