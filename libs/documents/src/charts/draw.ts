import { createCanvas, GlobalFonts } from '@napi-rs/canvas';
import * as echarts from 'echarts';
import { tableFrom } from '../tables/given-table.ts';
import type { ChartKind, Table } from '../tables/table.ts';
import { chartOption, HEIGHT, WIDTH } from './chart-option.ts';
import { fontFaces, slicesFor } from './fonts.ts';

export type Chart = {
  format: 'png' | 'svg';
  kind: ChartKind;
  title?: string;
  table: Table | string;
};

/** An SVG holds its labels as text, and carries the part of the font that they need. */
export async function drawChart({ format, kind, title, table: given }: Chart): Promise<Buffer> {
  const table = tableFrom(given);
  const slices = slicesFor(
    [title, ...table.columns, ...table.rows.map(([label]) => label)].join(''),
  );
  for (const { woff2, family } of slices) GlobalFonts.register(woff2, family);
  const families = [...slices.map(({ family }) => family), 'sans-serif'].join(', ');
  const option = chartOption(kind, table, title, families);
  const size = { width: WIDTH, height: HEIGHT };
  const ruler = createCanvas(1, 1).getContext('2d');
  echarts.setPlatformAPI({
    measureText(text, font = ruler.font) {
      ruler.font = font;
      return ruler.measureText(text);
    },
  });
  if (format === 'svg') {
    const chart = echarts.init(null, null, { ...size, renderer: 'svg', ssr: true });
    chart.setOption(option);
    return Buffer.from(
      chart.renderToSVGString().replace(/<\/svg>\s*$/, (end) => fontFaces(slices) + end),
    );
  }
  const canvas = createCanvas(WIDTH, HEIGHT);
  echarts.init(canvas, null, { ...size, devicePixelRatio: 2 }).setOption(option);
  return canvas.encode('png');
}
