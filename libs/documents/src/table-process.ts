// Node runs this file and its imports with types stripped, so they import no lib and use no enum.
import type { Chart } from './charts/draw.ts';
import { serveIsolated } from './isolation.ts';
import type { Query } from './tables/query.ts';
import type { Spreadsheet } from './tables/spreadsheet.ts';
import { Refusal } from './tables/table.ts';

export type TableJob = { query: Query } | { spreadsheet: Spreadsheet } | { chart: Chart };

async function work(job: TableJob) {
  if ('query' in job) return (await import('./tables/query.ts')).query(job.query);
  if ('chart' in job) return (await import('./charts/draw.ts')).drawChart(job.chart);
  return (await import('./tables/spreadsheet.ts')).writeSpreadsheet(job.spreadsheet);
}

serveIsolated((job: TableJob) =>
  work(job).then(
    (result) => ({ result }),
    (error: unknown) => {
      if (String(error).includes('Out of Memory')) return { problem: 'TOO_LARGE' };
      return {
        refusal:
          error instanceof Refusal ? error.message : `It failed: ${String(error).slice(0, 500)}`,
      };
    },
  ),
);
