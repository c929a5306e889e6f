// Calendar days as YYYY-MM-DD, which Date reads as midnight UTC.

export function addDays(day: string, days: number): string {
  const date = new Date(day);
  date.setUTCDate(date.getUTCDate() + days);
  return date.toISOString().slice(0, 10);
}

export function endOfMonth(day: string): string {
  const date = new Date(day);
  date.setUTCMonth(date.getUTCMonth() + 1, 0);
  return date.toISOString().slice(0, 10);
}

/** Weeks start on Monday, which is weekday 1. */
export function inNextWeek(day: string, weekday: number): string {
  return addDays(day, 7 - (new Date(day).getUTCDay() || 7) + weekday);
}
