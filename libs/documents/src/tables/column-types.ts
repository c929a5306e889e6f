import type { Column } from './column.ts';
import {
  ANY_DATE,
  BOOLEAN,
  CENTS,
  CURRENCY,
  type DecimalMark,
  dressedNumber,
  FLOAT,
  INTEGER,
  ISO_DATE,
  ISO_DAY,
  isoTimestampOf,
  NOT_A_NUMBER,
  timestampOf,
  undressed,
} from './notations.ts';
import { literal, matches } from './sql.ts';
import { quoted } from './table.ts';

const SAMPLE_ROWS = 1000;
/** Exact, so that a million prices add up to the cent. */
const MONEY = 'DECIMAL(18, 2)';

/** A habit of whoever saved the file. One column that shows it settles those that do not. */
export type Habit = 'point' | 'comma' | 'dayFirst' | 'monthFirst';

/** One way to read a column: SQL for its value, and the habit that it presumes. */
export type Reading = { sql: string; habit?: Habit };

/** Two readings mean that the column alone cannot say which is right, as `example` shows. */
export type Readings = { readings: Reading[]; example?: string; textBecause?: string };

/** For a column that fits the type, so that only its marks for a missing value fail. */
const cast = ({ text }: Column, type: string) => `try_cast(${text} AS ${type})`;

/** How a column can be read, judged by every one of its values. */
export async function readingsOf(column: Column): Promise<Readings> {
  const asSaved = await readingsAsIs(column);
  if (asSaved.readings[0]?.sql !== column.text) return asSaved;
  if (column.seen.some((value) => /^\s|\s$|^=".*"$/.test(value))) {
    // Exports wrap ids in ="…" or add a tab, to stop Excel from making numbers of them.
    const unwrapped = `regexp_replace(${column.text}, '^="(.*)"$', '\\1')`;
    return readingsAsIs(column.rewritten(`nullif(trim(${unwrapped}, ' \t\r\n\u00A0\u3000'), '')`));
  }
  if (!column.seen.some((value) => /[０-９]/.test(value))) return asSaved;
  const narrow = column.rewritten(
    `translate(${column.text}, '０１２３４５６７８９．，－', '0123456789.,-')`,
  );
  const asNarrow = await readingsAsIs(narrow);
  return asNarrow.readings[0]?.sql === narrow.text ? asSaved : asNarrow;
}

async function readingsAsIs(column: Column): Promise<Readings> {
  const asText = { readings: [{ sql: column.text }] };
  if (!(await column.has('true'))) return asText;
  if (await column.fits(INTEGER)) return { readings: [{ sql: cast(column, 'BIGINT') }] };
  if (await column.fits(BOOLEAN)) return { readings: [{ sql: `${column.value}::BOOLEAN` }] };
  const typed = (await asNumbers(column)) ?? (await asDates(column));
  return typed ?? { ...asText, textBecause: await strayAmongFigures(column) };
}

async function asNumbers(column: Column): Promise<Readings | undefined> {
  const point = await withPoint(column);
  const comma = await dressed(column, ',');
  if (!point || !comma) {
    const only = point ?? comma;
    return only && { readings: [only] };
  }
  const example = await column.find(`regexp_matches(${column.text}, '[.,]')`);
  return example ? { readings: [point, comma], example } : { readings: [{ sql: point.sql }] };
}

async function withPoint(column: Column): Promise<Reading | undefined> {
  if (await column.fits(CENTS)) return { sql: cast(column, MONEY), habit: 'point' };
  const isPlain = await column.fits(FLOAT, matches(column.text, NOT_A_NUMBER));
  return isPlain ? { sql: `${column.value}::DOUBLE`, habit: 'point' } : dressed(column, '.');
}

async function dressed(column: Column, mark: DecimalMark): Promise<Reading | undefined> {
  if (!(await column.fits(dressedNumber(mark), matches(column.text, NOT_A_NUMBER))))
    return undefined;
  if (await currencyClash(column)) return undefined;
  const plain = undressed(column.value, mark);
  const habit = mark === '.' ? 'point' : 'comma';
  if (!(await column.has(`NOT ${matches(plain, INTEGER)}`)))
    return { sql: `(${plain})::BIGINT`, habit };
  const type = (await column.has(`NOT ${matches(plain, CENTS)}`)) ? 'DOUBLE' : MONEY;
  return { sql: `(${plain})::${type}`, habit };
}

/** A value in another currency than the first, which must not be added to it. */
async function currencyClash(column: Column): Promise<string | undefined> {
  const sign = `replace(regexp_extract(${column.text}, ${literal(CURRENCY)}), '￥', '¥')`;
  const first = await column.measure(`any_value(nullif(${sign}, ''))`);
  return first ? column.find(`${sign} NOT IN ('', ${literal(first)})`) : undefined;
}

async function asDates(column: Column): Promise<Readings | undefined> {
  const { text, value } = column;
  if (column.misfit(ANY_DATE) !== undefined) return undefined;
  if (await column.fits(ISO_DAY, `${cast(column, 'DATE')} IS NULL`)) {
    return { readings: [{ sql: cast(column, 'DATE') }] };
  }
  const type = (await column.has(`contains(${text}, ':')`)) ? 'TIMESTAMP' : 'DATE';
  if (await column.fits(ISO_DATE, `${isoTimestampOf(text)} IS NULL`)) {
    return { readings: [{ sql: `${isoTimestampOf(value)}::${type}` }] };
  }
  const readings: Reading[] = [];
  for (const habit of ['dayFirst', 'monthFirst'] as const) {
    const read = (from: string) => timestampOf(from, habit === 'dayFirst');
    if (await column.fits(ANY_DATE, `${read(text)} IS NULL`))
      readings.push({ sql: `(${read(value)})::${type}`, habit });
  }
  const [first, second] = readings;
  if (!first || !second) return first && { readings };
  const example = await column.find(`${timestampOf(text, true)} <> ${timestampOf(text, false)}`);
  return example ? { readings, example } : { readings: [{ sql: first.sql }] };
}

/** Why a column that is mostly numbers or dates stayed text. Ids need no reason. */
async function strayAmongFigures(column: Column): Promise<string | undefined> {
  const { text } = column;
  const isFigure = matches(text, [dressedNumber('.'), dressedNumber(','), ANY_DATE].join('|'));
  if (column.seen.some((value) => /^(0\d+|\d{16,}|\+[\d ]+)$/.test(value))) return undefined;
  if (Number(await column.measure(`avg(${isFigure}::INT)`, SAMPLE_ROWS)) <= 0.5) return undefined;
  const stray = await column.find(`NOT ${isFigure}`);
  if (stray) return `it holds ${quoted(stray)}`;
  const foreign = await currencyClash(column);
  return foreign
    ? `it mixes currencies, as in ${quoted(foreign)}`
    : 'its values are not all valid in one notation';
}
