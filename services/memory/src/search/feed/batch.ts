import type { RawSql } from '#libs/storage';
import { enqueue, type SourceName } from '../queue.ts';
import { buildSegment, type Passage } from '../segments/build.ts';
import { insertSegment } from '../segments/segment-rows.ts';
import type { NewSegment } from '../segments/segment.ts';
import { splitPassages, withoutMarks } from '../text/passages.ts';
import { digest, type Document, documentKey } from './documents.ts';

type PassageRow = Passage & { documentKey: string; messageId: string | null };

/** One change to a team's index, worked out before its transaction begins. */
export type Batch = {
  teamId: string;
  source: SourceName;
  documents: Document[];
  /** Those of the documents whose passages change. */
  changed: Document[];
  goneIds: string[];
  passages: PassageRow[];
  segment: NewSegment;
};

export async function prepareBatch(
  given: Omit<Batch, 'passages' | 'segment'>,
  firstNumber: number,
): Promise<Batch> {
  const passages: PassageRow[] = [];
  for (const { id, kind, itemId, scopeId, readers, pieces } of given.changed) {
    if (!kind) continue;
    const place = { kind, scopeId, readers };
    const key = documentKey(given.teamId, given.source, id);
    for (const { messageId, position, speaker, at, title, text } of pieces) {
      const texts = splitPassages(kind === 'FILE' ? text : withoutMarks(text));
      if (texts.length === 0 && title) texts.push('');
      for (const [index, part] of texts.entries()) {
        passages.push({
          number: firstNumber + passages.length,
          documentKey: key,
          place,
          itemId,
          messageId,
          position: messageId ? position : index,
          speaker,
          at,
          title: index === 0 ? title : '',
          text: part,
        });
      }
    }
  }
  return { ...given, passages, segment: await buildSegment(passages) };
}

/** The caller holds the team's lock. */
export async function storeBatch(tx: RawSql, batch: Batch): Promise<void> {
  const { teamId, source, changed, goneIds } = batch;
  const keyOf = (id: string) => documentKey(teamId, source, id);
  const replacedIds = changed.filter(({ appends }) => !appends).map(({ id }) => id);
  const buried = await buryPassages(tx, teamId, [...replacedIds, ...goneIds].map(keyOf));
  if (goneIds.length > 0) {
    await tx.$executeRaw`DELETE FROM memory.search_documents WHERE key = ANY(${goneIds.map(keyOf)}::uuid[])`;
  }
  await putDocuments(tx, batch);
  await insertPassages(tx, batch);
  await insertSegment(tx, teamId, batch.segment);
  if (buried) {
    await tx.$executeRaw`
      DELETE FROM memory.search_vectors v WHERE document_key = ANY(${replacedIds.map(keyOf)}::uuid[])
      AND NOT EXISTS (SELECT FROM memory.search_passages WHERE document_key = v.document_key AND hash = v.hash)`;
  }
  const scopes = changed.filter(({ kind, appends }) => !kind || (kind === 'MESSAGE' && !appends));
  await requeueMemories(tx, teamId, [...scopes.map(({ id }) => id), ...goneIds]);
}

/** Says whether there were any. */
async function buryPassages(tx: RawSql, teamId: string, keys: string[]): Promise<boolean> {
  if (keys.length === 0) return false;
  const segments = await tx.$executeRaw`
    WITH gone AS (
      DELETE FROM memory.search_passages WHERE document_key = ANY(${keys}::uuid[]) RETURNING number)
    UPDATE memory.search_segments
    SET dead = dead || ARRAY(SELECT number FROM gone WHERE number BETWEEN first AND last)
    WHERE team_id = ${teamId}::uuid AND EXISTS (SELECT FROM gone WHERE number BETWEEN first AND last)`;
  return segments > 0;
}

async function putDocuments(tx: RawSql, { teamId, source, documents }: Batch): Promise<void> {
  if (documents.length === 0) return;
  const rows = documents.map((document) => ({
    ...document,
    key: documentKey(teamId, source, document.id),
    pieces: undefined,
  }));
  await tx.$executeRaw`
    INSERT INTO memory.search_documents
      (key, team_id, source, id, kind, item_id, scope_id, team_wide, readers, hash, version)
    SELECT key, ${teamId}::uuid, ${source}::text, id, kind, "itemId", "scopeId", readers IS NULL,
      coalesce(readers, '{}'), hash, version
    FROM json_to_recordset(${JSON.stringify(rows)}::text::json) AS given(key uuid, id uuid, kind text,
      "itemId" uuid, "scopeId" uuid, readers uuid[], hash text, version int)
    ON CONFLICT (key) DO UPDATE SET item_id = excluded.item_id, scope_id = excluded.scope_id,
      team_wide = excluded.team_wide, readers = excluded.readers, hash = excluded.hash,
      version = excluded.version`;
}

async function insertPassages(tx: RawSql, { teamId, passages }: Batch): Promise<void> {
  if (passages.length === 0) return;
  const rows = passages.map(({ number, documentKey: key, messageId, speaker, at, title, text }) => {
    const hash = digest(messageId, title, text);
    return { number, key, hash, messageId, speaker, at: at.getTime(), title, text };
  });
  await tx.$executeRaw`
    INSERT INTO memory.search_passages
      (team_id, number, document_key, hash, message_id, speaker, at, title, text)
    SELECT ${teamId}::uuid, number, key, hash, "messageId", speaker, to_timestamp(at / 1000), title, text
    FROM json_to_recordset(${JSON.stringify(rows)}::text::json) AS given(number int, key uuid,
      hash uuid, "messageId" uuid, speaker text, at float8, title text, text text)`;
}

/** A project's or a conversation's memories have its readers. */
async function requeueMemories(tx: RawSql, teamId: string, scopeIds: string[]): Promise<void> {
  if (scopeIds.length === 0) return;
  const memories = await tx.$queryRaw<{ id: string }[]>`
    SELECT id FROM memory.search_documents
    WHERE team_id = ${teamId}::uuid AND source = 'memory' AND scope_id = ANY(${scopeIds}::uuid[])`;
  const ids = memories.map(({ id }) => id);
  await enqueue(tx, teamId, 'memory', ids);
}
