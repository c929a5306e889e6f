import { useState } from 'react';
import type { FilePreviewQuery } from '../../generated/graphql.ts';
import { formatCount } from '../../i18n/format.ts';
import { Button } from '../../ui/button.tsx';
import { common } from '../../ui/strings.ts';
import { t } from '../strings.ts';

type Sheet = FilePreviewQuery['filePreview']['sheets'][number];

const ROWS_AT_A_TIME = 200;
const edgeClass = 'sticky border-r border-b bg-sunken px-2 py-1 text-xs font-normal text-muted';

function columnName(index: number): string {
  return (
    (index < 26 ? '' : columnName(Math.floor(index / 26) - 1)) +
    String.fromCharCode(65 + (index % 26))
  );
}

/** Laid out as a spreadsheet is, since the first row need not be a header. */
function Table({ name, rows, rowCount, columnCount }: Sheet) {
  const [shownCount, setShownCount] = useState(ROWS_AT_A_TIME);
  const columns = Array.from(
    { length: Math.max(0, ...rows.map((row) => row.length)) },
    (_, x) => x,
  );
  const isPart = rows.length < rowCount || columns.length < columnCount;
  return (
    <div
      role="document"
      aria-label={name || t('preview')}
      tabIndex={0}
      className="isolate min-h-0 flex-1 overflow-auto"
    >
      <table className="w-max border-separate border-spacing-0 tabular-nums">
        <thead>
          <tr>
            <th className={`${edgeClass} top-0 left-0 z-20`}>#</th>
            {columns.map((x) => (
              <th key={x} scope="col" className={`${edgeClass} top-0 z-10 min-w-24`}>
                {columnName(x)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shownCount).map((row, y) => (
            <tr key={y}>
              <th scope="row" className={`${edgeClass} left-0`}>
                {y + 1}
              </th>
              {columns.map((x) => (
                <td
                  key={x}
                  dir="auto"
                  className="max-w-96 border-r border-b px-2 py-1 align-top whitespace-pre-wrap wrap-anywhere"
                >
                  {row[x]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <div className="sticky left-0 flex items-center gap-3 p-3 text-muted empty:hidden">
        {shownCount < rows.length && (
          <Button onClick={() => setShownCount(shownCount + ROWS_AT_A_TIME)}>
            {common('showMore')}
          </Button>
        )}
        {isPart &&
          t('tablePart', { rows: formatCount(rowCount), columns: formatCount(columnCount) })}
      </div>
    </div>
  );
}

export function Sheets({ sheets }: { sheets: Sheet[] }) {
  const [chosen, setChosen] = useState(0);
  const sheet = sheets[chosen];
  return (
    <>
      {sheet && <Table key={chosen} {...sheet} />}
      {sheet?.name && (
        <div className="flex h-10 shrink-0 items-center gap-1 overflow-x-auto border-t px-2">
          {sheets.map(({ name }, index) => (
            <Button
              key={name}
              variant="ghost"
              aria-pressed={index === chosen}
              onClick={() => setChosen(index)}
            >
              {name}
            </Button>
          ))}
        </div>
      )}
    </>
  );
}
