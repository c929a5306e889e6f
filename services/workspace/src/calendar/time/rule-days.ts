import type { Rule } from './rule.ts';
import { DAY, firstOfMonth, modulo, type Wall, weekdayOf } from './wall.ts';

/** The place of a day among others, from 1, and how many there are. */
type Place = [place: number, among: number];

const placeIn = (day: Wall, first: Wall, next: Wall): Place => [
  (day - first) / DAY + 1,
  (next - first) / DAY,
];

function placeInYear(day: Wall): Place {
  const year = new Date(day).getUTCFullYear();
  return placeIn(day, firstOfMonth(year, 0), firstOfMonth(year, 12));
}

function placeInMonth(day: Wall): Place {
  const date = new Date(day);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
  return placeIn(day, firstOfMonth(year, month), firstOfMonth(year, month + 1));
}

/** Which Tuesday, say, of the month or year. */
function amongWeekdays([place, among]: Place): Place {
  const nth = Math.ceil(place / 7);
  return [nth, nth + Math.floor((among - place) / 7)];
}

export const weekdayPlaceInMonth = (day: Wall) => amongWeekdays(placeInMonth(day));

/** A week belongs to the year of its fourth day. */
function placeOfWeek(day: Wall, weekStart: number): Place {
  return amongWeekdays(placeInYear(day + (3 - modulo(weekdayOf(day) - weekStart, 7)) * DAY));
}

const isListed = (list: number[], [place, among]: Place) =>
  list.includes(place) || list.includes(place - among - 1);

/** What a rule leaves unsaid comes from its first start. */
function withDefaults(rule: Rule, anchor: Wall): Rule {
  const { freq, by } = rule;
  if (rule.weekdays || by.BYMONTHDAY || by.BYYEARDAY) return rule;
  if (freq === 'WEEKLY' || by.BYWEEKNO) {
    return { ...rule, weekdays: [{ weekday: weekdayOf(anchor), nth: 0 }] };
  }
  if (freq !== 'MONTHLY' && freq !== 'YEARLY') return rule;
  const date = new Date(anchor);
  const BYMONTH = by.BYMONTH ?? (freq === 'YEARLY' ? [date.getUTCMonth() + 1] : undefined);
  return { ...rule, by: { ...by, BYMONTH, BYMONTHDAY: [date.getUTCDate()] } };
}

/** Tells whether a day, given by its midnight, passes the rule's BY parts. */
export function dayFilter(given: Rule, anchor: Wall): (day: Wall) => boolean {
  const { freq, weekdays, weekStart, by } = withDefaults(given, anchor);
  const placeOf = freq === 'YEARLY' && !by.BYMONTH ? placeInYear : placeInMonth;
  const numbered = freq === 'YEARLY' || freq === 'MONTHLY';
  const isWeekday = (day: Wall) =>
    weekdays?.some(
      ({ weekday, nth }) =>
        weekday === weekdayOf(day) &&
        (nth === 0 || !numbered || isListed([nth], amongWeekdays(placeOf(day)))),
    ) ?? true;
  return (day) =>
    isWeekday(day) &&
    (!by.BYMONTH || by.BYMONTH.includes(new Date(day).getUTCMonth() + 1)) &&
    (!by.BYMONTHDAY || isListed(by.BYMONTHDAY, placeInMonth(day))) &&
    (!by.BYYEARDAY || isListed(by.BYYEARDAY, placeInYear(day))) &&
    (!by.BYWEEKNO || isListed(by.BYWEEKNO, placeOfWeek(day, weekStart)));
}
