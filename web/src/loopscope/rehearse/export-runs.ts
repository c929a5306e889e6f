import { query } from '../../api/client.ts';
import { ExportRunsDocument } from '../../generated/graphql.ts';
import { saveFile } from '../../ui/save-file.ts';

export async function exportRuns(name: string, ids: string[]): Promise<void> {
  const { exportRuns: exported } = await query(ExportRunsDocument, { ids });
  saveFile(`${name}.json`, JSON.stringify(exported, null, 2));
}
