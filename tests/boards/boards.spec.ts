import { randomUUID } from 'node:crypto';
import * as fc from 'fast-check';
import { startStack } from '#libs/testing';
import { service as gateway } from '../../gateway/src/index.ts';
import { service as workspace } from '../../services/workspace/src/index.ts';
import { addCards, byId, CARD, expectCode, layout, newProject } from './board.ts';

let stack;
let owner;

beforeAll(async () => {
  stack = await startStack([workspace, gateway]);
  owner = await stack.newTeam();
});
afterAll(() => stack.stop());

const move = (card, column, before?) =>
  owner.mutate('moveCard', { id: card.id, columnId: column.id, beforeId: before?.id }, CARD);

describe('projects', () => {
  it("start with three columns in their maker's language", async () => {
    expect(await layout(owner, (await newProject(owner)).id)).toEqual([
      ['To do'],
      ['Doing'],
      ['Done'],
    ]);
    const member = await stack.invite(owner);
    await member.mutate('updateProfile', { locale: 'zh-CN' }, '__typename');
    expect((await newProject(member)).columns[0].name).toBe('待办');
  });

  it('are listed oldest first, in pages, each with its own cards', async () => {
    const person = await stack.newTeam();
    for (const name of ['A', 'B', 'C']) {
      await addCards(person, (await newProject(person, { name })).id, [`${name}1`, `${name}2`]);
    }
    const query = `query ($after: String) { projects(first: 2, after: $after) {
      totalCount pageInfo { hasNextPage endCursor }
      nodes { members { id } cards(first: 1) { totalCount nodes { title } } } } }`;
    const shown = (title) => ({
      members: [{ id: person.id }],
      cards: { totalCount: 2, nodes: [{ title }] },
    });
    const { projects } = await person.query(query);
    expect(projects).toMatchObject({ totalCount: 3, nodes: [shown('A1'), shown('B1')] });
    expect(
      (await person.query(query, { after: projects.pageInfo.endCursor })).projects,
    ).toMatchObject({
      nodes: [shown('C1')],
      pageInfo: { hasNextPage: false },
    });
    await expectCode(person.query(query, { after: 'nonsense' }), 'INVALID');
  });

  it('take their cards to the trash and back', async () => {
    const { id } = await newProject(owner, { columns: ['Only'] });
    const [card] = await addCards(owner, id, ['a']);
    await byId(owner, 'deleteProject', id);
    await expectCode(layout(owner, id), 'NOT_FOUND');
    await expectCode(owner.query(`{ card(id: "${card.id}") { id } }`), 'NOT_FOUND');
    await expectCode(addCards(owner, id, ['b']), 'NOT_FOUND');
    await byId(owner, 'restoreProject', id);
    expect(await layout(owner, id)).toEqual([['Only', 'a']]);
  });
});

describe('columns', () => {
  it('are added, renamed and moved', async () => {
    const { id, columns } = await newProject(owner, { columns: ['A', 'B'] });
    const added = await owner.mutate('createColumn', { projectId: id, name: 'C' });
    await owner.mutate('updateColumn', { id: added.id, beforeId: columns[0].id });
    await owner.mutate('updateColumn', { id: added.id, name: 'D' });
    await owner.mutate('updateColumn', { id: columns[0].id, beforeId: null });
    expect(await layout(owner, id)).toEqual([['D'], ['B'], ['A']]);
  });

  it('number from 1 to 50', async () => {
    const full = await newProject(owner, {
      columns: Array.from({ length: 50 }, (_, at) => `${at}`),
    });
    await expectCode(owner.mutate('createColumn', { projectId: full.id, name: 'x' }), 'TOO_LARGE');
    const { columns } = await newProject(owner, { columns: ['Only'] });
    await expectCode(byId(owner, 'deleteColumn', columns[0].id), 'CONFLICT');
  });

  it('go only when empty, and a card from a deleted one comes back to the first', async () => {
    const { id, columns } = await newProject(owner, { columns: ['A', 'B'] });
    const [card] = await addCards(owner, id, ['a'], { columnId: columns[1].id });
    await expectCode(byId(owner, 'deleteColumn', columns[1].id), 'CONFLICT');
    await byId(owner, 'deleteCard', card.id);
    await byId(owner, 'deleteColumn', columns[1].id);
    await byId(owner, 'restoreCard', card.id);
    expect(await layout(owner, id)).toEqual([['A', 'a']]);
  });

  it('lose no card that is added while they are deleted', async () => {
    const names = Array.from({ length: 20 }, (_, at) => `${at}`);
    const { id, columns } = await newProject(owner, { columns: names });
    let added = 0;
    for (const column of columns.slice(1)) {
      const [adding] = await Promise.allSettled([
        addCards(owner, id, ['card'], { columnId: column.id }),
        byId(owner, 'deleteColumn', column.id),
      ]);
      if (adding.status === 'fulfilled') added++;
    }
    expect((await layout(owner, id)).flat().filter((each) => each === 'card')).toHaveLength(added);
  });
});

describe('cards', () => {
  it('keep a field that is left out, and clear one that is null', async () => {
    const fields = { dueOn: '2027-03-01', description: '**看板** \\ "x" 🙂' };
    const [{ id }] = await addCards(owner, (await newProject(owner)).id, ['a'], fields);
    await owner.mutate('updateCard', { id, title: ' b\nc\0 ' });
    expect((await owner.query(`{ card(id: "${id}") { ${CARD} } }`)).card).toMatchObject({
      ...fields,
      title: 'b c\uFFFD',
      version: 2,
    });
    expect(
      await owner.mutate('updateCard', { id, dueOn: null, description: null }, CARD),
    ).toMatchObject({ dueOn: null, description: '', version: 3 });
  });

  it.each([
    [{ title: '  ' }, 'INVALID'],
    [{ title: 'x'.repeat(501) }, 'TOO_LARGE'],
    [{ dueOn: '0000-01-01' }, 'INVALID'],
    [{ columnId: randomUUID() }, 'NOT_FOUND'],
    [{ projectId: 'nonsense' }, 'NOT_FOUND'],
  ])('are refused with bad input (%#)', async (input, code) => {
    await expectCode(addCards(owner, (await newProject(owner)).id, ['a'], input), code);
  });

  it('stay on their own board', async () => {
    const [card] = await addCards(owner, (await newProject(owner)).id, ['a']);
    await expectCode(move(card, (await newProject(owner)).columns[0]), 'NOT_FOUND');
  });

  it('end up where a list would have them after any moves, though all start tied', async () => {
    const step = fc.tuple(fc.nat(4), fc.nat(1), fc.nat(5));
    const property = fc.property(fc.array(step, { minLength: 6 }), async (steps) => {
      const { id, columns } = await newProject(owner, { columns: ['A', 'B'] });
      const cards = await addCards(owner, id, ['0', '1', '2', '3', '4']);
      await stack.sql(`UPDATE workspace.cards SET position = 'a0' WHERE project_id = $1`, [id]);
      let model = [['A', '0', '1', '2', '3', '4'], ['B']];
      for (const [card, column, before] of steps) {
        await move(cards[card], columns[column], cards[before]);
        if (card === before && model[column].includes(`${card}`)) continue;
        model = model.map((titles) => titles.filter((title) => title !== `${card}`));
        const index = model[column].indexOf(`${before}`);
        model[column].splice(index < 0 ? Infinity : index, 0, `${card}`);
      }
      expect(await layout(owner, id)).toEqual(model);
    });
    await fc.assert(property, { seed: 1, numRuns: 12 });
  });

  it('converge when many are made and moved at once', async () => {
    const { id, columns } = await newProject(owner, { columns: ['A', 'B'] });
    const titles = Array.from({ length: 30 }, (_, at) => `${at}`);
    const cards = (await Promise.all(titles.map((title) => addCards(owner, id, [title])))).flat();
    const last = await move(cards[0], columns[1]);
    await Promise.all(cards.slice(1).map((card) => move(card, columns[1], last)));
    const [first, second] = await layout(owner, id);
    expect(first).toEqual(['A']);
    expect(second.at(-1)).toBe('0');
    expect(second.slice(1).toSorted()).toEqual(titles.toSorted());
  });

  it('page through 5,000 in code-point order, ties included', async () => {
    const { id, columns } = await newProject(owner);
    await stack.sql(
      `INSERT INTO workspace.cards (number, checklist, labels, id, project_id, column_id, title, description, position, version, updated_at)
       SELECT row_number() OVER (), '[]', '{}', gen_random_uuid(), $1, $2, n, '', (ARRAY['Zz', 'a0', 'aZ', 'aa'])[n % 4 + 1]::bytea, 1, now()
       FROM generate_series(1, 5000) n`,
      [id, columns[0].id],
    );
    const query = `query ($id: ID!, $after: String) { project(id: $id) { cards(first: 500, after: $after) {
      totalCount nodes { id position } pageInfo { hasNextPage endCursor } } } }`;
    const keys: string[] = [];
    let pageInfo = { hasNextPage: true, endCursor: null };
    while (pageInfo.hasNextPage) {
      const { cards } = (await owner.query(query, { id, after: pageInfo.endCursor })).project;
      expect(cards.totalCount).toBe(5000);
      keys.push(...cards.nodes.map((card) => `${card.position} ${card.id}`));
      ({ pageInfo } = cards);
    }
    expect(new Set(keys).size).toBe(5000);
    expect(keys).toEqual(keys.toSorted());
  });
});
