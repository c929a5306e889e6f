/** Excel shows this many, which hides the noise in 0.1 + 0.2. */
const DIGITS = 15;

export const numberText = (value: number) => String(Number(value.toPrecision(DIGITS)));
