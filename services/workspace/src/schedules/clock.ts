/** The time that schedules go by. Tests move it. */
export const clock = { now: (): number => Date.now() };
