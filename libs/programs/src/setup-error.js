/** Something the user can put right. Its message says how, and is shown without a stack trace. */
export class SetupError extends Error {
  /** @override */
  name = 'SetupError';
}
