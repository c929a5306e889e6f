import { Injectable } from '@nestjs/common';
import {
  type Actor,
  AppError,
  type Call,
  type createCard,
  type deleteCard,
  type editCard,
  type moveCard,
  notFound,
  type Operation,
  type restoreCard,
  type updateCard,
} from '#libs/contracts';
import { newId } from '#libs/storage';
import { createItems, reviseItem, type Revision, type Work } from '../changes/items.ts';
import { SqlWrites } from '../changes/workspace-writes.ts';
import { lockBoard } from './access.ts';
import { findCards, findColumns, pickColumn } from './board-queries.ts';
import { placeCard, placeNewCard } from './card-places.ts';
import { cardKind } from './kinds.ts';
import type { CardRow } from './rows.ts';

type Edit = Partial<CardRow> & { shifted?: Revision<CardRow>[] };
type EditInput = Call<typeof editCard>['input'];
type CardCall = Call<Operation<Operation['input'], (typeof updateCard)['output']>> & {
  input: { id: string };
};

@Injectable()
export class CardsService {
  constructor(private readonly writes: SqlWrites) {}

  create(call: Call<typeof createCard>) {
    const { input } = call;
    return this.writes.run(call, async (tx, log, actor) => {
      const work = { tx, log, actor };
      const card: CardRow = {
        ...(await placeNewCard(work, input.projectId, input.columnId)),
        ...stampOf(actor),
        id: newId(),
        projectId: input.projectId,
        title: input.title,
        description: input.description ?? '',
        dueOn: input.dueOn ?? null,
        version: 1,
        deletedAt: null,
      };
      await createItems(work, cardKind, [card]);
      return card;
    });
  }

  update(call: Call<typeof updateCard>) {
    const { title, description, dueOn } = call.input;
    return this.revise(call, () => ({
      title,
      description: description === null ? '' : description,
      dueOn,
    }));
  }

  move(call: Call<typeof moveCard>) {
    const { input } = call;
    return this.revise(call, async (work, card) => {
      const columnId = pickColumn(await columnsBeside(work, card), input.columnId).id;
      const named = input.beforeId ? await findCards(work.tx, work.actor, [input.beforeId]) : [];
      const before = named.find((other) => other.columnId === columnId);
      return { columnId, ...(await placeCard(work, card, columnId, before)) };
    });
  }

  edit(call: Call<typeof editCard>) {
    return this.revise(call, async (work, card) => ({
      ...editedFields(call.input),
      ...(await editedPlace(work, card, call.input)),
    }));
  }

  delete(call: Call<typeof deleteCard>) {
    return this.revise(call, () => ({ deletedAt: new Date().toISOString() }));
  }

  restore(call: Call<typeof restoreCard>) {
    const edit = async (work: Work, card: CardRow): Promise<Edit> => {
      const columns = await columnsBeside(work, card);
      if (columns.some(({ id }) => id === card.columnId)) return { deletedAt: null };
      return { deletedAt: null, ...(await placeNewCard(work, card.projectId)) };
    };
    return this.revise(call, edit, { inTrash: true });
  }

  private revise(
    call: CardCall,
    edit: (work: Work, card: CardRow) => Edit | Promise<Edit>,
    reach?: { inTrash: boolean },
  ) {
    return this.writes.run(call, async (tx, log, actor) => {
      const work = { tx, log, actor };
      await lockBoard(work, 'card', call.input.id);
      const [item] = await findCards(tx, actor, [call.input.id], reach);
      if (!item) throw notFound('card');
      const { shifted, ...patch } = await edit(work, item);
      return reviseItem(work, cardKind, { item, patch: { ...patch, ...stampOf(actor) } }, shifted);
    });
  }
}

function stampOf(actor: Actor) {
  return { changedByRunId: actor.run?.id ?? null, updatedAt: new Date().toISOString() };
}

function columnsBeside({ tx, actor }: Work, card: CardRow) {
  return findColumns(tx, actor, 'project_id', [card.projectId]);
}

function editedFields(input: EditInput): Edit {
  const { title, description, dueOn, clear = [] } = input;
  const both = clear.find((name) => input[name] !== undefined);
  if (both) throw new AppError('INVALID', `${both} is both set and in clear. Send one of them.`);
  if (Object.keys(input).length === 1) {
    throw new AppError('INVALID', 'Nothing to change. To empty a field, name it in clear.');
  }
  return {
    title,
    description: clear.includes('description') ? '' : description,
    dueOn: clear.includes('dueOn') ? null : dueOn,
  };
}

/** Naming the card's own column leaves it where it is, since models repeat what they have read. */
async function editedPlace(work: Work, card: CardRow, input: EditInput): Promise<Edit> {
  const { beforeId } = input;
  const named = input.columnId && pickColumn(await columnsBeside(work, card), input.columnId).id;
  let before: CardRow | undefined;
  if (beforeId && beforeId !== 'end') {
    [before] = await findCards(work.tx, work.actor, [beforeId]);
    if (before?.projectId !== card.projectId) {
      throw new AppError('NOT_FOUND', 'beforeId: This board has no such card.');
    }
    if (named && named !== before.columnId) {
      throw new AppError(
        'INVALID',
        'beforeId: That card is not in the column that columnId names.',
      );
    }
  }
  const columnId = named ?? before?.columnId ?? card.columnId;
  if (!beforeId && columnId === card.columnId) return {};
  return { columnId, ...(await placeCard(work, card, columnId, before)) };
}
