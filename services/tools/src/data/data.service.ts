import { Injectable } from '@nestjs/common';
import {
  type Actor,
  AppError,
  type Call,
  type drawChart,
  type queryTableFile,
  requireRole,
  type writeSheet,
} from '#libs/contracts';
import { makeChart, makeSpreadsheet, queryTable } from '#libs/documents';
import { WorkspaceFiles } from '../files/workspace-files.ts';

const ANSWER = { maxRows: 1000, maxLength: 200_000 };
const EXPORT = { maxRows: 100_000, maxLength: 20_000_000 };

type Source = { actor: Actor; signal: AbortSignal; input: { fileId?: string; locale?: string } };

/** Queries, spreadsheets and charts, which need no sandbox. */
@Injectable()
export class DataService {
  constructor(private readonly files: WorkspaceFiles) {}

  async query({ actor, signal, input: { fileId, ...asked } }: Call<typeof queryTableFile>) {
    const file = await this.files.open(actor, fileId);
    const { truncated, notes, ...table } = await queryTable(
      file,
      { ...asked, ...ANSWER },
      { signal },
    );
    return { ...table, truncated: truncated || undefined, notes: ifAny(notes) };
  }

  async writeSheet(call: Call<typeof writeSheet>) {
    requireRole(call.actor, 'MEMBER');
    const format = formatOf(call.input.name, ['xlsx', 'csv']);
    const sheets = [];
    for (const sheet of call.input.sheets)
      sheets.push({ name: sheet.name, ...(await this.tableOf(call, sheet)) });
    const bytes = await makeSpreadsheet({ format, sheets }, { signal: call.signal });
    const file = await this.files.save(call, call.input, bytes);
    return { file, notes: ifAny(sheets.flatMap(({ notes }) => notes)) };
  }

  async drawChart(call: Call<typeof drawChart>) {
    requireRole(call.actor, 'MEMBER');
    const { name, type: kind, title } = call.input;
    const format = formatOf(name, ['png', 'svg']);
    const { table, notes } = await this.tableOf(call, call.input);
    const bytes = await makeChart({ format, kind, title, table }, { signal: call.signal });
    return { file: await this.files.save(call, call.input, bytes), notes: ifAny(notes) };
  }

  private async tableOf(
    { actor, signal, input }: Source,
    { csv, sql }: { csv?: string; sql?: string },
  ) {
    if (csv !== undefined && sql === undefined) return { table: csv, notes: [] };
    if (csv !== undefined || sql === undefined || !input.fileId) {
      throw new AppError('INVALID', 'Give either `csv`, or `sql` and `fileId`.');
    }
    const file = await this.files.open(actor, input.fileId);
    const { truncated, notes, ...table } = await queryTable(
      file,
      { sql, locale: input.locale, ...EXPORT },
      { signal },
    );
    if (!truncated) return { table, notes };
    throw new AppError(
      'TOO_LARGE',
      `The query gives over ${EXPORT.maxRows} rows or 20 MB. Group or filter them.`,
    );
  }
}

const ifAny = (notes: string[]) => (notes.length > 0 ? [...new Set(notes)] : undefined);

function formatOf<Format extends string>(name: string, formats: Format[]): Format {
  const format = formats.find((each) => name.toLowerCase().endsWith(`.${each}`));
  if (format) return format;
  throw new AppError('INVALID', `name: End it with .${formats.join(' or .')}.`);
}
