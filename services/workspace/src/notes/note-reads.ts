import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import {
  type Actor,
  type Call,
  clip,
  id,
  instant,
  type listNotes,
  type Note,
  notFound,
  type readNote,
  readCursor,
  toPage,
} from '#libs/contracts';
import { Db } from '../db.ts';
import { Prisma } from '../generated/client.ts';
import { seenSince, seesLiveNote } from './access.ts';
import { NOTE, type NoteRow } from './note-kind.ts';

const PAGE_LENGTH = 8000;

@Injectable()
export class NoteReads {
  constructor(private readonly db: Db) {}

  get(actor: Actor, ids: string[]) {
    return this.db.$queryRaw<NoteRow[]>`
      SELECT ${NOTE}, i.markdown FROM workspace.notes i
      WHERE i.id = ANY(${ids}::uuid[]) AND ${seesLiveNote(actor)}`;
  }

  async read({ actor, input }: Call<typeof readNote>) {
    const [note] = await this.get(actor, [input.id]);
    if (!note) throw notFound('note');
    const offset = input.offset ?? 0;
    const markdown = clip(note.markdown.slice(offset), PAGE_LENGTH);
    const end = offset + markdown.length;
    return { ...note, markdown, next: end < note.markdown.length ? end : null };
  }

  async list({ actor, input }: Call<typeof listNotes>) {
    const { query, tag, parentId, decision, first } = input;
    const conditions = [
      seesLiveNote(actor),
      query && Prisma.sql`strpos(lower(i.title || ' ' || i.markdown), lower(${query})) > 0`,
      tag && Prisma.sql`${tag} = ANY(i.tags)`,
      parentId && Prisma.sql`i.parent_id = ${parentId}::uuid`,
      decision && Prisma.sql`i.decision = ${decision}`,
    ].flatMap((condition) => condition || []);
    const matching = Prisma.sql`FROM workspace.notes i WHERE ${Prisma.join(conditions, ' AND ')}`;
    const after = readCursor(input.after, z.tuple([instant, id]));
    const earlier = after
      ? Prisma.sql`AND (i.updated_at, i.id) < (${after[0]}::timestamptz, ${after[1]}::uuid)`
      : Prisma.empty;
    const [rows, [total]] = await Promise.all([
      this.db.$queryRaw<Note[]>`
        SELECT ${NOTE} ${matching} ${earlier}
        ORDER BY i.updated_at DESC, i.id DESC LIMIT ${first + 1}`,
      this.db.$queryRaw<{ count: number }[]>`SELECT count(*)::int ${matching}`,
    ]);
    const page = toPage(rows, first, (row) => [row.updatedAt, row.id]);
    return { ...page, totalCount: total?.count ?? 0 };
  }

  async version(actor: Actor, changeId: string) {
    const [version] = await this.db.$queryRaw<{ before: string; markdown: string }[]>`
      SELECT COALESCE(h.fields #>> '{markdown,before}', '') AS before,
        h.fields #>> '{markdown,after}' AS markdown
      FROM workspace.changes h JOIN workspace.notes i ON i.id = h.entity_id
      WHERE h.id = ${changeId}::uuid AND jsonb_exists(h.fields, 'markdown')
        AND ${seesLiveNote(actor)} AND ${seenSince(actor)}`;
    if (!version) throw notFound('version');
    return version;
  }
}
