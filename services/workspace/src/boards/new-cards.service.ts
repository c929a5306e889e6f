import { Injectable } from '@nestjs/common';
import { generateKeyBetween } from 'fractional-indexing';
import {
  type Call,
  type CardDraft,
  type createCard,
  notFound,
  type Teammate,
} from '#libs/contracts';
import { newId } from '#libs/storage';
import { createItems, type Work } from '../changes/items.ts';
import { SqlWrites } from '../changes/workspace-writes.ts';
import { findColumns, firstAndMore, pickColumn } from './board-queries.ts';
import { editChecklist, editLabels, plannedDays } from './card-edits.ts';
import { reserveEnd, stampOf } from './card-places.ts';
import { cardKind } from './kinds.ts';
import type { CardRow } from './rows.ts';
import { assign, Teammates } from './teammates.ts';

@Injectable()
export class NewCardsService {
  constructor(
    private readonly writes: SqlWrites,
    private readonly teammates: Teammates,
  ) {}

  async create(call: Call<typeof createCard>) {
    const { projectId, more = [] } = call.input;
    const drafts = [call.input, ...more];
    const assignees = drafts.map((draft) => draft.assigneeId);
    const teammates = await this.teammates.toAssign(call.actor, assignees);
    return this.writes.run(call, async (tx, log, actor) => {
      const work = { tx, log, actor };
      const cards = await draftCards(work, projectId, drafts, teammates);
      await createItems(work, cardKind, cards);
      return firstAndMore(cards);
    });
  }
}

async function draftCards(
  work: Work,
  projectId: string,
  drafts: CardDraft[],
  teammates: Teammate[],
): Promise<CardRow[]> {
  const { actor } = work;
  const cards: CardRow[] = [];
  for (const { draft, columnId } of await withColumns(work, projectId, drafts)) {
    const end = await reserveEnd(work, projectId, columnId);
    const above = cards.findLast((card) => card.columnId === end.columnId);
    cards.push({
      ...contentOf(draft),
      ...assign(actor, teammates, end, draft.assigneeId),
      ...stampOf(actor),
      id: newId(),
      key: `${end.key}-${end.number}`,
      number: end.number,
      projectId,
      columnId: end.columnId,
      position: generateKeyBetween(above?.position ?? end.last, null),
      version: 1,
      deletedAt: null,
    });
  }
  return cards;
}

/** Reads the columns only if a draft names one. */
async function withColumns({ tx, actor }: Work, projectId: string, drafts: CardDraft[]) {
  const named = drafts.some((draft) => draft.columnId);
  const columns = named ? await findColumns(tx, actor, 'project_id', [projectId]) : [];
  if (named && columns.length === 0) throw notFound('project');
  return drafts.map((draft) => ({
    draft,
    columnId: named ? pickColumn(columns, draft.columnId).id : undefined,
  }));
}

function contentOf(draft: CardDraft) {
  const description = draft.description ?? '';
  const items = (draft.checklist ?? []).map((text) => ({ text }));
  return {
    title: draft.title,
    description,
    hasDescription: description !== '',
    priority: draft.priority ?? null,
    ...plannedDays({ startOn: null, dueOn: null }, draft),
    labels: editLabels([], draft.labels ?? []),
    checklist: editChecklist([], items),
    checklistDone: 0,
    checklistTotal: items.length,
  };
}
