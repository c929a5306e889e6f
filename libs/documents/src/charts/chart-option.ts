import type { BarSeriesOption, EChartsOption, PieSeriesOption, SeriesOption } from 'echarts';
import { type Cell, type ChartKind, quoted, Refusal, type Table } from '../tables/table.ts';

export const WIDTH = 800;
export const HEIGHT = 450;
const COLOURS = [
  '#4f63d2',
  '#e8873a',
  '#2a9d8f',
  '#d1495b',
  '#8e6bbf',
  '#d4b03c',
  '#4aa3df',
  '#7f8c5a',
];
const INK = '#2b2f38';
const MAX_ROWS = { bar: 200, pie: 30, line: 10_000, scatter: 10_000 };
const MAX_SERIES = 16;
const MAX_LABELLED_BARS = 20;
/** Roughly how many Latin letters fit side by side under the axis. */
const AXIS_LETTERS = 95;

type Series = { name: string; values: (number | null)[] };

/** The first column gives the labels, or x in a scatter chart. Each other column is a series. */
export function chartOption(
  kind: ChartKind,
  table: Table,
  title: string | undefined,
  fontFamily: string,
): EChartsOption {
  const series = seriesOf(kind, table);
  const labels = table.rows.map(([label]) => String(label ?? ''));
  const hasLegend = kind !== 'pie' && series.length > 1;
  return {
    animation: false,
    backgroundColor: '#fff',
    color: COLOURS,
    textStyle: { fontFamily, fontSize: 14, color: INK },
    title: {
      text: title,
      left: 28,
      top: 20,
      textStyle: {
        fontSize: 20,
        fontWeight: 600,
        color: INK,
        width: WIDTH - 60,
        overflow: 'truncate',
      },
    },
    legend: { show: hasLegend, bottom: 14, textStyle: { fontSize: 14 } },
    grid: {
      outerBounds: { left: 28, right: 28, top: 0, bottom: hasLegend ? 44 : 12 },
      left: 32,
      right: 48,
      top: title ? 92 : 52,
      bottom: hasLegend ? 76 : 40,
    },
    ...(kind === 'pie' ? pie(labels, series) : plot(kind, table, labels, series)),
  };
}

function seriesOf(kind: ChartKind, { columns, rows }: Table): Series[] {
  if (columns.length < 2 || rows.length === 0) {
    throw new Refusal('A chart needs a header, a column of labels, a column of numbers and a row.');
  }
  if (rows.length > MAX_ROWS[kind]) {
    throw new Refusal(
      `A ${kind} chart shows at most ${MAX_ROWS[kind]} rows. Group them, or take the largest.`,
    );
  }
  const maxSeries = kind === 'pie' ? 1 : MAX_SERIES;
  if (columns.length - 1 > maxSeries)
    throw new Refusal(`A ${kind} chart shows at most ${maxSeries} column(s) of numbers.`);
  return columns
    .slice(1)
    .map((name, index) => ({ name, values: rows.map((row) => numberIn(name, row[index + 1])) }));
}

function numberIn(column: string, cell: Cell = null): number | null {
  if (cell === null || typeof cell === 'number') return cell;
  throw new Refusal(
    `The column ${quoted(column)} holds ${quoted(String(cell))}, which is not a plain number.`,
  );
}

const figure = (value: unknown) =>
  Number(value).toLocaleString('en', {
    maximumSignificantDigits: Math.abs(Number(value)) < 1 ? 3 : undefined,
    maximumFractionDigits: 2,
  });

function pie(labels: string[], [series]: Series[]): EChartsOption {
  const data = labels.map((name, index) => ({ name, value: series?.values[index] ?? 0 }));
  if (data.some(({ value }) => value < 0))
    throw new Refusal('A pie chart cannot show a negative number. Use a bar chart.');
  const slices: PieSeriesOption = {
    type: 'pie',
    data,
    radius: ['32%', '64%'],
    center: ['50%', '54%'],
    percentPrecision: 1,
    itemStyle: { borderColor: '#fff', borderWidth: 2 },
    label: {
      fontSize: 14,
      lineHeight: 19,
      formatter: ({ name, value, percent }) => `${name}\n${figure(value)} (${percent}%)`,
    },
  };
  return { series: slices };
}

function plot(
  kind: Exclude<ChartKind, 'pie'>,
  { columns, rows }: Table,
  labels: string[],
  series: Series[],
): EChartsOption {
  const [across = ''] = columns;
  const axisLabel = { fontSize: 13, color: INK };
  const amounts = {
    type: 'value',
    name: series.length === 1 ? series[0]?.name : undefined,
    axisLabel,
  } as const;
  const below = { nameLocation: 'middle', nameGap: 32 } as const;
  if (kind === 'scatter') {
    const xs = rows.map(([x]) => numberIn(across, x));
    return {
      xAxis: { ...amounts, ...below, name: across, scale: true },
      yAxis: { ...amounts, scale: true },
      series: series.map(({ name, values }) => ({
        type: kind,
        name,
        data: values.map((y, index) => [xs[index] ?? null, y]),
      })),
    };
  }
  const longest = Math.max(...labels.map((label) => Buffer.byteLength(label)));
  const isCrowded = kind === 'bar' && (longest + 1) * labels.length > AXIS_LETTERS;
  const liesDown = isCrowded && labels.length <= 20;
  const everyLabel = kind === 'bar' && labels.length <= 40;
  const categories = {
    type: 'category',
    data: labels,
    inverse: liesDown,
    axisLabel: {
      ...axisLabel,
      width: 260,
      overflow: 'truncate',
      interval: everyLabel ? 0 : 'auto',
      rotate: isCrowded && !liesDown ? 45 : 0,
    },
  } as const;
  const label = {
    show: kind === 'bar' && labels.length * series.length <= MAX_LABELLED_BARS,
    position: liesDown ? 'right' : 'top',
    formatter: ({ value }: { value: unknown }) => figure(value),
  } as const;
  const bars: BarSeriesOption = { type: 'bar', label, barMaxWidth: 72 };
  return {
    xAxis: liesDown ? { ...amounts, ...below } : categories,
    yAxis: liesDown ? categories : amounts,
    series: series.map(({ name, values: data }): SeriesOption =>
      kind === 'bar'
        ? { ...bars, name, data }
        : { type: kind, name, data, showSymbol: data.length < 60 },
    ),
  };
}
