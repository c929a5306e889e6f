import { type Actor, AppError, type WholeNote } from '#libs/contracts';
import { instant } from '../boards/rows.ts';
import { type Item, type Kind, reviseItems, type Work } from '../changes/items.ts';
import { idsIn } from '../changes/references.ts';
import { Prisma } from '../generated/client.ts';
import { seenSince, seesNote } from './access.ts';
import { mergeCleanly } from './merge.ts';
import { settleNote, strandedBy } from './note-rules.ts';

export type NoteRow = WholeNote & Item;

/** A `NoteRow` without its text, from `workspace.notes i`. */
export const NOTE = Prisma.raw(`
  i.id, i.title, i.parent_id AS "parentId", i.tags, i.decision, i.visibility::text,
  i.user_id AS "userId", i.agent_id AS "agentId", ${instant('i.updated_at')} AS "updatedAt",
  i.version, ${instant('i.deleted_at')} AS "deletedAt"`);

/** What every change sets. */
export const stamp = ({ agentId }: Actor) => ({
  agentId: agentId ?? null,
  updatedAt: new Date().toISOString(),
});

export const noteKind: Kind<NoteRow> = {
  entityType: 'NOTE',
  table: 'notes',
  label: 'i.title',
  within: ['parent_id'],
  logged: ['title', 'markdown', 'tags', 'decision', 'visibility', 'parentId'],
  placing: ['parentId'],
  sharing: ['visibility', 'parentId'],
  merge: { markdown: mergeCleanly },
  history: seenSince,
  labelOf: (note) => note.title,
  scopeOf: () => null,
  visible: seesNote,
  refersTo: (note) => idsIn(note.markdown),
  async settle(work, next, previous) {
    const isAccepted = previous.decision === 'ACCEPTED' && next.decision === 'ACCEPTED';
    // Otherwise a redo could put an agent's words into a decision that was accepted without them.
    if (isAccepted && (next.markdown !== previous.markdown || next.title !== previous.title)) {
      throw new AppError('CONFLICT', 'This decision is accepted. Mark it as proposed first.');
    }
    await settleNote(work, next, previous);
    await liftStranded(work, next, previous);
    return stamp(work.actor);
  },
  load: (db, ids) => db.$queryRaw<NoteRow[]>`
    SELECT ${NOTE}, i.markdown FROM workspace.notes i WHERE i.id = ANY(${ids}::uuid[])`,
  put: ({ tx, actor }, notes) => tx.$executeRaw`
    INSERT INTO workspace.notes (team_id, id, user_id, agent_id, parent_id, title, markdown, tags,
      decision, visibility, version, updated_at, deleted_at)
    SELECT ${actor.teamId}::uuid, * FROM json_to_recordset(${JSON.stringify(notes)}::text::json)
      AS given(id uuid, "userId" uuid, "agentId" uuid, "parentId" uuid, title text, markdown text,
        tags text[], decision text, visibility workspace.visibility, version int,
        "updatedAt" timestamptz, "deletedAt" timestamptz)
    ON CONFLICT (id) DO UPDATE SET agent_id = excluded.agent_id, parent_id = excluded.parent_id,
      title = excluded.title, markdown = excluded.markdown, tags = excluded.tags,
      decision = excluded.decision, visibility = excluded.visibility, version = excluded.version,
      updated_at = excluded.updated_at, deleted_at = excluded.deleted_at`,
};

/** Moves to the top the notes that their authors would otherwise lose with this change. */
export async function liftStranded(work: Work, next: NoteRow, previous: NoteRow): Promise<void> {
  const ids = await strandedBy(work, next, previous);
  if (ids.length === 0) return;
  const notes = await noteKind.load(work.tx, ids);
  const moves = notes.map((item) => ({ item, patch: { parentId: null }, incidental: true }));
  await reviseItems(work, noteKind, moves);
}
