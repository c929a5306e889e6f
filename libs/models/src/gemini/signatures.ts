const SIGNS_CALLS = /^(models\/)?gemini-([3-9]|.*latest)/;

/**
 * Gemini refuses a turn whose first call has no signature. This is Google's stand-in for a call
 * that another model made, or undefined where none is needed.
 */
export function standInSignature(model: string, callIndex: number): string | undefined {
  return callIndex === 0 && SIGNS_CALLS.test(model)
    ? 'skip_thought_signature_validator'
    : undefined;
}
