import { strictEqual } from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { atOnce, inTurn, timeMs } from '../figures.ts';

const CARD = 'id key columnId title assigneeId labels dueOn position version changedByRunId';
const PAGE = `query ($id: ID!, $after: String) { project(id: $id) { name columns { id name position }
  cards(first: 500, after: $after) { nodes { ${CARD} } totalCount pageInfo { hasNextPage endCursor } } } }`;
const CHANGES = `subscription { workspaceEvents { changes { label card { ${CARD} } } } }`;
/** Changes that follow each other closely share a batch. This times one that comes alone. */
const QUIET_MS = 100;

export const boards = {
  usualSize: 500,
  unit: 'cards',
  samples: 31,
  async prepare({ owner }, size) {
    const { id, columns } = await owner.mutate(
      'createProject',
      { name: 'Launch' },
      'id columns { id }',
    );
    const columnId = (index) => columns[index % columns.length].id;
    const draft = (title, index = 0) => ({ projectId: id, title, columnId: columnId(index) });
    const create = (title, index?) => owner.mutate('createCard', draft(title, index), CARD);
    const cards = (
      await inTurn(size / 10, (batch) =>
        atOnce(10, (index) => create(`Card ${batch}.${index}`, index)),
      )
    ).flat();
    // Each move takes another card to the top of the second column.
    let top = cards.find((card) => card.columnId === columnId(1));
    const nextMove = () => {
      const beforeId = top.id;
      top = cards.pop();
      return { id: top.id, columnId: columnId(1), beforeId };
    };
    return {
      'Read the first 500 cards': () => timeMs(() => owner.query(PAGE, { id })),
      'Read the whole board': () => timeMs(async () => strictEqual(await readAll(owner, id), size)),
      'Read a board, by tool': () => timeMs(() => owner.callTool('project_read', { id })),
      'Find cards across projects': () => timeMs(() => owner.callTool('card_list', { text: '.1' })),
      'Create a card': () => timeMs(() => create('New')),
      'Create a card, by tool': () => timeMs(() => owner.callTool('card_create', draft('New'))),
      'Move a card': () => timeMs(() => owner.mutate('moveCard', nextMove(), CARD)),
      'Move a card, by tool': () => timeMs(() => owner.callTool('card_update', nextMove())),
      'A new card reaches a subscriber': () => timeLiveChange(owner, () => create('Live')),
    };
  },
};

async function readAll(owner, id, after?) {
  const { nodes, pageInfo } = (await owner.query(PAGE, { id, after })).project.cards;
  return nodes.length + (pageInfo.hasNextPage ? await readAll(owner, id, pageInfo.endCursor) : 0);
}

async function timeLiveChange(owner, change) {
  await sleep(QUIET_MS);
  const events = owner.follow(CHANGES);
  // The first event says that the subscription is live.
  await events.next();
  let event;
  const elapsedMs = await timeMs(
    async () => ([{ value: event }] = await Promise.all([events.next(), change()])),
  );
  strictEqual(event.changes[0].label, 'Live');
  await events.return();
  return elapsedMs;
}
