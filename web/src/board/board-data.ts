import { useCallback } from 'react';
import { query } from '../api/client.ts';
import { readPages } from '../api/pages.ts';
import {
  BoardDocument,
  OneCardDocument,
  type CardFragment,
  type ColumnFragment,
} from '../generated/graphql.ts';
import { useLoad } from '../live/use-load.ts';
import { cards, columns, projects, useRow, useRows } from '../live/workspace.ts';
import { useViewer } from '../session/viewer.ts';
import { inOrder } from './board-order.ts';

const PAGE_SIZE = 500;
/** About a screenful, so that the board shows sooner. */
const FIRST_PAGE_SIZE = 100;

export function columnsOf(projectId: string, rows = columns.rows()): ColumnFragment[] {
  return inOrder(rows.values(), (column) => column.projectId === projectId);
}

export function cardsOf(columnId: string, rows = cards.rows()): CardFragment[] {
  return inOrder(rows.values(), (card) => card.columnId === columnId);
}

/** Each page shows as it arrives. Only the whole list can tell which cards are gone. */
async function loadBoard(id: string) {
  const askedAt = { project: projects.now(), columns: columns.now(), cards: cards.now() };
  const isOnBoard = (row: { projectId: string }) => row.projectId === id;
  const { nodes } = await readPages(async (after) => {
    const {
      columns: boardColumns,
      cards: page,
      ...project
    } = (await query(BoardDocument, { id, after, first: after ? PAGE_SIZE : FIRST_PAGE_SIZE }))
      .project;
    projects.put(project, askedAt.project);
    columns.putAll(boardColumns, askedAt.columns, isOnBoard);
    for (const card of page.nodes) cards.put(card, askedAt.cards);
    return page;
  });
  cards.putAll(nodes, askedAt.cards, isOnBoard);
  return true;
}

/** A board that this browser already holds shows at once, while it is read again. */
export function useBoard(id: string) {
  const result = useLoad(
    `board:${id}`,
    useCallback(() => loadBoard(id), [id]),
  );
  const project = useRow(projects, id);
  const boardColumns = columnsOf(id, useRows(columns));
  const isReady = result.data ?? boardColumns.length > 0;
  return { ...result, data: isReady ? { project, columns: boardColumns } : undefined };
}

export function useCanEdit(projectId: string): boolean {
  const isArchived = useRow(projects, projectId)?.archived;
  return useViewer().canEdit && !isArchived;
}

/** By id or key. Its data is null once the card is gone. */
export function useCard(id: string) {
  const load = useCallback(async () => {
    const askedAt = { project: projects.now(), columns: columns.now(), cards: cards.now() };
    const { project: board, ...card } = (await query(OneCardDocument, { id })).card;
    const { columns: boardColumns, ...project } = board;
    projects.put(project, askedAt.project);
    columns.putAll(boardColumns, askedAt.columns, (column) => column.projectId === project.id);
    cards.put(card, askedAt.cards);
    return card.id;
  }, [id]);
  const result = useLoad(`card:${id}`, load);
  const card = useRow(cards, result.data ?? id);
  return { ...result, data: card ?? (result.data ? null : undefined) };
}
