import { strFromU8, type Unzipped } from 'fflate';
import { Parser } from 'htmlparser2';
import { numberText } from './number-text.ts';
import { elements, linksOf, partAt, partsOf } from './office.ts';

type Format = (value: number) => string;

const WORKBOOK = '/xl/workbook.xml';
const BUILT_IN_CODES = new Map([
  ['9', '0%'],
  ['10', '0.00%'],
  ['46', '[h]:mm:ss'],
]);
/** Quoted and escaped characters, and those that only make room, are not part of a format's code. */
const LITERAL = /"[^"]*"|[\\_*]./g;
/** Padding, colours, conditions and a bare locale such as `[$-409]`. */
const NOT_SHOWN = /[_*].|\[(?!\$[^-\]])[^[\]]*\]/g;
/** As in `[$€-407]`, `[$CHF]`, `"R$"` or `¥`. */
const CURRENCY = /\[\$([^-[\]]+)[^[\]]*\]|[A-Z]{0,3}\p{Sc}/u;

function durationText(days: number): string {
  const seconds = Math.round(Math.abs(days) * 86_400);
  const withinHour = new Date((seconds % 3600) * 1000).toISOString().slice(14, 19);
  return `${days < 0 ? '-' : ''}${Math.floor(seconds / 3600)}:${withinHour}`;
}

/** The sign stands on the side of the number where the format has it. */
function currencyFormat(written: string): Format | undefined {
  const [positive = ''] = written.replaceAll(NOT_SHOWN, '').split(';');
  const found = CURRENCY.exec(positive);
  if (!found || !/[0#]/.test(positive.replace(CURRENCY, ''))) return undefined;
  const sign = found[1] ?? found[0];
  if (/[0#]/.test(positive.slice(0, found.index))) return (value) => `${numberText(value)} ${sign}`;
  return (value) => numberText(value).replace(/\d/, (digit) => sign + digit);
}

/** Only the formats that change what a number means. None of them rounds it. */
function formatOf(written: string): Format | undefined {
  const code = written.replaceAll(LITERAL, '');
  if (code.includes('%')) return (value) => `${numberText(value * 100)}%`;
  if (/\[(h+|m+|s+)\]/i.test(code)) return durationText;
  if (!/^00+$/.test(code)) return currencyFormat(written);
  return (value) => numberText(value).replace(/\d+/, (whole) => whole.padStart(code.length, '0'));
}

/** In the order of the styles, which is how cells name them. */
function formatsIn(bytes: Buffer): (Format | undefined)[] {
  const parts = partsOf(bytes, /^xl\/styles\.xml$/);
  if (Object.keys(parts).length === 0) return [];
  const styles = partAt(parts, '/xl/styles.xml');
  const codes = new Map(BUILT_IN_CODES);
  for (const { attribs } of elements(elements(styles, 'numFmts'), 'numFmt')) {
    codes.set(attribs.numFmtId ?? '', attribs.formatCode ?? '');
  }
  return elements(elements(styles, 'cellXfs'), 'xf').map(({ attribs }) =>
    formatOf(codes.get(attribs.numFmtId ?? '') ?? ''),
  );
}

function sheetPart(parts: Unzipped, name: string): Uint8Array | undefined {
  const sheets = elements(partAt(parts, WORKBOOK), 'sheet');
  const id = sheets.find(({ attribs }) => attribs.name === name)?.attribs['r:id'];
  const link = linksOf(parts, WORKBOOK).find((each) => each.id === id);
  return link && parts[link.path.slice(1)];
}

function formatSheet(xml: string, formats: (Format | undefined)[], rows: string[][]): void {
  let cell: Record<string, string> = {};
  let value = '';
  const onValue = () => {
    const format = formats[Number(cell.s)];
    if (!format || !value || (cell.t ?? 'n') !== 'n') return;
    const [, letters = '', number] = /^([A-Z]+)(\d+)$/.exec(cell.r ?? '') ?? [];
    const column = Buffer.from(letters).reduce((sum, code) => sum * 26 + code - 64, 0);
    const row = rows[Number(number) - 1];
    if (row) row[column - 1] = format(Number(value));
  };
  const handlers: ConstructorParameters<typeof Parser>[0] = {
    onopentag(name, attributes) {
      if (/(^|:)c$/.test(name)) cell = attributes;
      value = '';
    },
    ontext: (text) => (value += text),
    onclosetag: (name) => /(^|:)v$/.test(name) && onValue(),
  };
  new Parser(handlers, { xmlMode: true }).end(xml);
}

/** Rewrites percentages, money, durations and codes with leading zeros. The workbook's reader hides formats. */
export function applyFormats(bytes: Buffer, tables: { name: string; rows: string[][] }[]): void {
  const formats = formatsIn(bytes);
  if (!formats.some(Boolean)) return;
  const parts = partsOf(bytes);
  for (const { name, rows } of tables) {
    const part = sheetPart(parts, name);
    if (part) formatSheet(strFromU8(part), formats, rows);
  }
}
