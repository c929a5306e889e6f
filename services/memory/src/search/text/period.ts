const DAY_MS = 86_400_000;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th)?`;
const MONTH = String.raw`(?<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`;

/** The most exact first. */
const FORMS = [
  String.raw`\b${YEAR}[-/](?<month>\d\d?)(?:[-/](?<day>\d\d?))?\b`,
  String.raw`(?:${YEAR}\s?年\s?)?(?<month>\d\d?)\s?月(?:\s?(?<day>\d\d?)\s?[日号])?`,
  String.raw`\b${DAY} (?:of )?${MONTH}\b(?:,? ?${YEAR})?`,
  String.raw`\b${MONTH} ${DAY}\b(?:,? ?${YEAR})?`,
  String.raw`\b${MONTH},? ${YEAR}\b`,
  String.raw`\b(?:in|of|during|since|last) ${MONTH}\b`,
  String.raw`\b${YEAR}\b`,
].map((form) => new RegExp(form, 'i'));

/** With no year, it is that time of any year. Months count from 0. */
export type Period = { year?: number; month?: number; day?: number };

/** The date, month or year that a query names. */
export function periodIn(query: string): Period | null {
  const found = FORMS.map((form) => form.exec(query)?.groups).find(Boolean);
  if (!found) return null;
  const { year, month, day } = found;
  const named = MONTHS.indexOf(month?.slice(0, 3).toLowerCase() ?? '');
  return {
    ...(year && { year: Number(year) }),
    ...(month && { month: named < 0 ? Number(month) - 1 : named }),
    ...(day && { day: Number(day) }),
  };
}

/** People speak of things a little before they happen, and for longer afterwards. */
const FADE_DAYS = { before: 1.5, after: 6 };

/** From 0 to 1: how well a day, counted from 1970, fits the period. */
export function nearness({ year, month, day }: Period, dayNumber: number): number {
  const inYear = year ?? new Date(dayNumber * DAY_MS).getUTCFullYear();
  const first = Date.UTC(inYear, month ?? 0, day ?? 1) / DAY_MS;
  const last = day ? first : Date.UTC(inYear, (month ?? 11) + 1, 0) / DAY_MS;
  if (dayNumber < first) return Math.exp((dayNumber - first) / FADE_DAYS.before);
  return Math.exp(Math.min(last - dayNumber, 0) / FADE_DAYS.after);
}
