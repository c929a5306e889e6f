import { literal, matches } from './sql.ts';

// The patterns are in the part of regular expressions that JavaScript and DuckDB share.

/** More digits than 15, or a leading zero, make an id. */
const WHOLE = String.raw`(0|[1-9]\d{0,14})`;
const EXPONENT = String.raw`[eE][-+]?\d{1,3}`;
const SPACE = '[ \u00A0\u202F\u2009]';
const SIGN = '[-+−–]';
export const CURRENCY = String.raw`([A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CNY|RMB|JPY|CHF|CAD|AUD|HKD|INR|kr|zł|Kč|元|円)`;

export const INTEGER = `-?${WHOLE}`;
export const CENTS = String.raw`-?${WHOLE}(\.\d\d?)?`;
export const FLOAT = String.raw`-?(${WHOLE}(\.\d*)?|\.\d+)(${EXPONENT})?`;
export const BOOLEAN = 'true|false|TRUE|FALSE|True|False';
/** Phone numbers, and codes such as 12E4. */
export const NOT_A_NUMBER = String.raw`\+[\d ]{8,}|\d{2,}[eE]\d+`;
/** What stands for "no value" among numbers or dates. Among words it is a word. */
export const MISSING = [
  '-',
  '--',
  '–',
  '—',
  '?',
  'NA',
  'N/A',
  'n/a',
  'n.a.',
  '#N/A',
  'NaN',
  'nan',
  'null',
  'NULL',
  'None',
  '无',
];

export type DecimalMark = '.' | ',';

/** A number with any of: groups of digits, a currency, a percent sign, brackets or a trailing minus. */
export function dressedNumber(mark: DecimalMark): string {
  const gap = `(${mark === '.' ? ',' : String.raw`\.`}|['’]|${SPACE})`;
  const lakhs = mark === '.' ? String.raw`|[1-9]\d?(,\d\d)+,\d{3}` : '';
  const whole = String.raw`(${WHOLE}|[1-9]\d{0,2}(${gap}\d{3}){1,4}${lakhs})`;
  const digits = String.raw`(${whole}([${mark}]\d*)?|[${mark}]\d+)`;
  const before = `(${CURRENCY}${SPACE}*)?`;
  const after = `(${SPACE}*(${CURRENCY}|[%％]))?`;
  const signed = `${SIGN}?${before}${digits}${after}|${before}${SIGN}${digits}${after}|${before}${digits}-${after}`;
  return String.raw`${signed}|${before}\(${before}${digits}${after}\)${after}|${scientific(mark)}`;
}

const scientific = (mark: DecimalMark) => String.raw`-?\d([${mark}]\d+)?${EXPONENT}`;

/** SQL for the text of a dressed number as a plain one. */
export function undressed(value: string, mark: DecimalMark): string {
  const digits = `replace(regexp_replace(${value}, '[^0-9${mark}]', '', 'g'), ',', '.')`;
  return `CASE WHEN ${matches(value, scientific(mark))} THEN replace(${value}, ',', '.') ELSE
    if(regexp_matches(${value}, '[-−–(]'), '-', '') || ${digits} || if(regexp_matches(${value}, '[%％]'), 'e-2', '') END`;
}

const ZONED_TIME = String.raw`([ T]\d\d?:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d(:?\d\d)?)?)?`;
export const ISO_DAY = String.raw`\d{4}-\d\d-\d\d`;
export const ISO_DATE = ISO_DAY + ZONED_TIME;
export const ANY_DATE = String.raw`${ISO_DATE}|(${[
  String.raw`\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d? ?日?`,
  String.raw`\d\d?[-/]\d\d?[-/](\d\d){1,2}|\d\d?\.\d\d?\.\d{4}|\d\d\.\d\d\.\d\d`,
  String.raw`\d\d?[- ][A-Za-z]{3,9}[- ](\d\d){1,2}|[A-Za-z]{3,9} \d\d?, \d{4}`,
].join('|')})(,? \d\d?:\d\d(:\d\d)?( ?[AaPp][Mm])?)?`;

const TIMES = ['', ' %H:%M', ' %H:%M:%S', ' %I:%M %p', ' %I:%M:%S %p', ' %I:%M%p'];
const NAMED_MONTHS = [
  '%d/%b/%y',
  '%d/%b/%Y',
  '%d %b %y',
  '%d %b %Y',
  '%d %B %Y',
  '%b %d %Y',
  '%B %d %Y',
];

/** SQL for a timestamp from any of `ANY_DATE`. With full stops, the day always comes first. */
export function timestampOf(value: string, dayFirst: boolean): string {
  const order = dayFirst ? '%d/%m' : '%m/%d';
  const parse = (text: string, days: string[]) => {
    const formats = TIMES.flatMap((time) => days.map((day) => literal(day + time)));
    return `try_strptime(${text}, [${formats.join()}])`;
  };
  const yearFirst = `regexp_replace(regexp_replace(${value}, ' ?[-/.年月] ?', '/', 'g'), ' ?日|,', '')`;
  return `CASE WHEN ${matches(value, ISO_DATE)} THEN ${isoTimestampOf(value)}
    WHEN regexp_matches(${value}, '^\\d{4}') THEN ${parse(yearFirst, ['%Y/%m/%d'])}
    ELSE ${parse(`translate(${value}, '-,', '/')`, [`${order}/%y`, `${order}/%Y`, '%d.%m.%y', '%d.%m.%Y', ...NAMED_MONTHS])} END`;
}

/** One with an offset becomes UTC. */
export function isoTimestampOf(value: string): string {
  return `if(strlen(${value}) > 19, try_cast(${value} AS TIMESTAMPTZ)::TIMESTAMP, try_cast(${value} AS TIMESTAMP))`;
}
