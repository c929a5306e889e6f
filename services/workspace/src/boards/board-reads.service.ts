import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import {
  type Actor,
  type Call,
  type CardSummary,
  type filterCards,
  id,
  type listCards,
  type listProjects,
  notFound,
  readCursor,
  type readBoard,
  type readCard,
  toPage,
} from '#libs/contracts';
import { Db } from '../db.ts';
import { Prisma } from '../generated/client.ts';
import { maySee } from './access.ts';
import {
  countCards,
  findCards,
  findColumns,
  findNamedCards,
  findProjects,
  pickColumn,
} from './board-queries.ts';
import { pageOfMatches } from './card-filter.ts';
import { noSuchCard } from './card-refs.ts';
import { CommentsService } from './comments.service.ts';
import { CARD_SUMMARY, PROJECT, type ProjectRow } from './rows.ts';

const BOARD_PAGE_SIZE = 100;
const COMMENTS_PAGE_SIZE = 20;
const cardCursor = z.tuple([z.string().regex(/^[0-9A-Za-z]+$/), id]);
const cursorOf = (card: CardSummary) => [card.position, card.id];

@Injectable()
export class BoardReads {
  constructor(
    private readonly db: Db,
    private readonly comments: CommentsService,
  ) {}

  projects(actor: Actor, ids: string[]) {
    return findProjects(this.db, actor, ids);
  }

  columns(actor: Actor, ids: string[]) {
    return findColumns(this.db, actor, 'id', ids);
  }

  columnsOf(actor: Actor, projectIds: string[]) {
    return findColumns(this.db, actor, 'project_id', projectIds);
  }

  cards(actor: Actor, ids: string[]) {
    return findCards(this.db, actor, ids);
  }

  async card(actor: Actor, ref: string) {
    const [card] = await findNamedCards(this.db, actor, [ref]);
    if (!card) throw noSuchCard(ref);
    return card;
  }

  async cardInFull({ actor, input: { id: ref, after } }: Call<typeof readCard>) {
    const card = await this.card(actor, ref);
    const [[column], [comments]] = await Promise.all([
      this.columns(actor, [card.columnId]),
      this.comments.list(actor, { cardIds: [card.id], first: COMMENTS_PAGE_SIZE, after }),
    ]);
    if (!column || !comments) throw noSuchCard(ref);
    const { nodes, pageInfo } = comments;
    const next = pageInfo.hasNextPage ? pageInfo.endCursor : null;
    return { ...card, columnName: column.name, comments: nodes.toReversed(), next };
  }

  filterCards(call: Call<typeof filterCards>) {
    return pageOfMatches(this.db, call);
  }

  progress(actor: Actor, projectIds: string[]) {
    return this.db.$queryRaw<{ id: string; done: number; total: number }[]>`
      SELECT p.id, count(*) FILTER (WHERE l.is_done)::int AS done, count(*)::int AS total
      FROM workspace.projects p JOIN workspace.cards c ON c.project_id = p.id
      JOIN workspace.columns l ON l.id = c.column_id
      WHERE p.id = ANY(${projectIds}::uuid[]) AND c.deleted_at IS NULL AND ${maySee(actor)}
      GROUP BY p.id`;
  }

  async listProjects({ actor, input }: Call<typeof listProjects>) {
    const after = readCursor(input.after, id);
    const listed = Prisma.sql`${maySee(actor)} AND p.archived = ${input.archived ?? false}`;
    const [rows, [total]] = await Promise.all([
      this.db.$queryRaw<ProjectRow[]>`
        SELECT ${PROJECT} FROM workspace.projects p
        WHERE ${listed} ${after ? Prisma.sql`AND p.id > ${after}::uuid` : Prisma.empty}
        ORDER BY p.id LIMIT ${input.first + 1}`,
      this.db.$queryRaw<{ count: number }[]>`
        SELECT count(*)::int FROM workspace.projects p WHERE ${listed}`,
    ]);
    return { ...toPage(rows, input.first, (row) => row.id), totalCount: total?.count ?? 0 };
  }

  async listCards({ actor, input }: Call<typeof listCards>) {
    const [rows, counts] = await Promise.all([
      this.cardsAfter(actor, input),
      countCards(this.db, actor, 'project_id', input.projectIds),
    ]);
    const byProject = Map.groupBy(rows, (row) => row.projectId);
    return input.projectIds.map((projectId) => ({
      ...toPage(byProject.get(projectId) ?? [], input.first, cursorOf),
      totalCount: counts.get(projectId) ?? 0,
    }));
  }

  async board({ actor, input }: Call<typeof readBoard>) {
    const projectIds = [input.id];
    const [project] = await this.projects(actor, projectIds);
    if (!project) throw notFound('project');
    const all = await this.columnsOf(actor, projectIds);
    const only = input.columnId ? pickColumn(all, input.columnId) : undefined;
    const columns = only ? [only] : all;
    const columnIds = columns.map((column) => column.id);
    const [rows, counts] = await Promise.all([
      this.cardsAfter(actor, { projectIds, first: BOARD_PAGE_SIZE, after: input.after }, only?.id),
      countCards(this.db, actor, 'column_id', columnIds),
    ]);
    const { nodes, pageInfo } = toPage(rows, BOARD_PAGE_SIZE, cursorOf);
    return {
      project,
      columns: columns.map((column) => ({
        ...column,
        cardCount: counts.get(column.id) ?? 0,
        cards: nodes.filter((card) => card.columnId === column.id),
      })),
      next: pageInfo.hasNextPage ? pageInfo.endCursor : null,
    };
  }

  /** Up to `first + 1` cards of each project. */
  private cardsAfter(actor: Actor, page: Call<typeof listCards>['input'], columnId?: string) {
    const after = readCursor(page.after, cardCursor);
    const rest = after
      ? Prisma.sql`AND (position, id) > (${after[0]}::text::bytea, ${after[1]}::uuid)`
      : Prisma.empty;
    return this.db.$queryRaw<CardSummary[]>`
      SELECT ${CARD_SUMMARY} FROM workspace.projects p, LATERAL (
        SELECT * FROM workspace.cards WHERE project_id = p.id AND deleted_at IS NULL ${rest}
          ${columnId ? Prisma.sql`AND column_id = ${columnId}::uuid` : Prisma.empty}
        ORDER BY position, id LIMIT ${page.first + 1}) c
      WHERE p.id = ANY(${page.projectIds}::uuid[]) AND ${maySee(actor)}
      ORDER BY c.position, c.id`;
  }
}
