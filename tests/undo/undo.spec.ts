import { listInbox, updateInbox } from '#libs/contracts';
import { callTool, say } from '#libs/fake-model';
import { answer, eventually } from '#libs/testing';
import { addCards, expectCode, layout, newProject } from '../boards/board.ts';
import { heldStream, probeSend, startRunStack, useStudios } from '../runs/studio.ts';
import { asEdit, onItems, toolUser, turn, UNDO } from './undo.ts';

let stack;
const { openStudio } = useStudios(() => stack);

beforeAll(async () => {
  stack = await startRunStack();
  await answer(stack, probeSend, () => 'sent');
});
afterAll(() => stack.stop());

const labels = (changes) => changes.map(({ label }) => label);
const preview = async (person, id) =>
  (await person.query(`query ($id: ID!) { undoPreview(runId: $id) { ${UNDO} } }`, { id }))
    .undoPreview;
const activity = async (person, id, field?) => {
  const query = `query ($id: ID!, $field: String) { activity(id: $id, field: $field) { nodes {
    change { action } user { id } agent { handle } run { id } toolCallId via values { field before after } } } }`;
  return (await person.query(query, { id, field })).activity.nodes;
};

describe('a run', () => {
  it('is previewed, undone around later edits, redone, and its agent is told', async () => {
    const { owner, project, fake, chat, card, cardTitles } = await openStudio();
    const [old] = await addCards(owner, project.id, ['Old']);
    fake.script(
      callTool('card_create', card('Plain').input),
      callTool('card_create', card('Edited').input),
      callTool('card_update', { id: old.id, title: 'New', dueOn: '2027-03-01' }),
      callTool('probe_send', {}),
      say('Done'),
      say('Noted'),
      say('Again'),
    );
    const run = await chat.ask('Plan the launch');
    await owner.mutate('updateCard', { id: run.changes[1].entityId, description: 'Mine' });
    await owner.mutate('updateCard', { id: old.id, dueOn: '2027-04-01' });

    const previewed = await preview(owner, run.id);
    expect(await cardTitles()).toEqual(['New', 'Plain', 'Edited']);
    expect(await turn(owner, 'undoRun', run.id)).toEqual(previewed);
    expect(previewed).toMatchObject({
      reverted: [{ label: 'Plain' }, { label: 'New', fields: ['title'] }],
      conflicts: [
        { label: 'Edited', keptBecause: 'CHANGED_SINCE' },
        { label: 'New', fields: ['dueOn'] },
      ],
      irreversible: [{ kind: 'CALL', label: 'probe_send' }],
    });
    expect(await cardTitles()).toEqual(['Old', 'Edited']);
    expect((await turn(owner, 'undoRun', run.id)).reverted).toEqual([]);
    expect(await chat.run(run.id, 'undone')).toEqual({ undone: true });

    await chat.ask('And now?');
    await chat.ask('And then?');
    const [before, next, last] = fake.requests
      .slice(-3)
      .map((request) => JSON.stringify(request).split('A person undid your changes').length);
    expect(next).toBeGreaterThan(before);
    expect(last).toBe(next);

    await turn(owner, 'redoRun', run.id);
    expect(await cardTitles()).toEqual(['New', 'Plain', 'Edited']);
    expect(await chat.run(run.id, 'undone')).toEqual({ undone: false });
  });

  it('is stopped first if it is still working', async () => {
    const { owner, fake, chat, card, cardTitles } = await openStudio();
    const held = heldStream(['Working']);
    fake.script(callTool('card_create', card('One').input), say(held.chunks));
    const id = await chat.send('Go');
    await eventually(() => expect(fake.requests).toHaveLength(2));
    await preview(owner, id);
    expect(await chat.run(id, 'status')).toEqual({ status: 'RUNNING' });
    await turn(owner, 'undoRun', id);
    held.release();
    expect(await chat.run(id, 'status')).toEqual({ status: 'CANCELLED' });
    expect(await cardTitles()).toEqual([]);
  });

  it('is undone and explained only to those who may see it', async () => {
    const { owner, fake, chat, card, cardTitles } = await openStudio();
    fake.script(callTool('card_create', card('One').input), say('Done'));
    const run = await chat.ask('Go');
    const [member, stranger] = [await stack.invite(owner), await stack.newTeam()];
    for (const person of [member, stranger]) {
      await expectCode(preview(person, run.id), 'NOT_FOUND');
      await expectCode(turn(person, 'undoRun', run.id), 'NOT_FOUND');
      await expectCode(turn(person, 'undoEdit', run.id), 'NOT_FOUND');
    }
    expect(await cardTitles()).toEqual(['One']);

    const { entityId } = run.changes[0];
    const why = { user: { id: owner.actor.userId }, agent: { handle: expect.any(String) } };
    expect(await activity(owner, entityId, 'title')).toMatchObject([
      { ...why, run: { id: run.id }, toolCallId: '1.0', values: [{ after: 'One' }] },
    ]);
    expect(await activity(member, entityId)).toMatchObject([
      { ...why, run: null, toolCallId: null },
    ]);
    await expectCode(activity(stranger, entityId), 'NOT_FOUND');
  });

  it('keeps a project that holds the work of others, and writes nothing afterwards', async () => {
    const owner = await stack.newTeam();
    const run = toolUser(stack, owner);
    const { id } = await run.use('project_create', { name: 'Plan', columns: ['A', 'B'] });
    await run.use('card_create', { projectId: id, title: 'Theirs' });
    await addCards(owner, id, ['Mine']);
    const undone = await run.undo();
    expect(undone.conflicts).toMatchObject([{ label: 'Plan', keptBecause: 'IN_USE' }]);
    expect(await layout(owner, id)).toEqual([['A', 'Mine'], ['B']]);
    await expectCode(run.use('card_create', { projectId: id, title: 'Late' }), 'CONFLICT');
  });

  it('leaves out what the person no longer sees, and refuses a viewer', async () => {
    const owner = await stack.newTeam();
    const member = await stack.invite(owner);
    const [open, closed] = [await newProject(owner), await newProject(owner)];
    const run = toolUser(stack, member);
    await run.use('card_create', { projectId: open.id, title: 'Open' });
    await run.use('card_create', { projectId: closed.id, title: 'Closed' });
    await owner.mutate('updateProject', { id: closed.id, visibility: 'PRIVATE' });
    const undone = await run.undo();
    expect([labels(undone.reverted), undone.conflicts]).toEqual([['Open'], []]);
    expect((await layout(owner, closed.id))[0]).toEqual(['To do', 'Closed']);

    await stack.sql(`UPDATE workspace.memberships SET role = 'VIEWER' WHERE user_id = $1`, [
      member.actor.userId,
    ]);
    await expectCode(run.redo(), 'FORBIDDEN');
  });

  it('withdraws its unread notifications, and names who has read one', async () => {
    const owner = await stack.newTeam();
    const people = [await stack.invite(owner, 'MEMBER', 'Reader'), await stack.invite(owner)];
    const cards = await addCards(owner, (await newProject(owner)).id, ['a', 'b']);
    const run = toolUser(stack, owner);
    const inboxSize = async (person) => (await person.call(listInbox, {})).totalCount;
    for (const [at, person] of people.entries()) {
      await run.use('card_update', { id: cards[at].id, assigneeId: person.id });
      await eventually(async () => expect(await inboxSize(person)).toBe(1));
    }
    await people[0].call(updateInbox, { read: true });
    await run.use('comment_save', { cardId: cards[0].id, body: 'Hello' });
    expect((await run.undo()).irreversible).toEqual([
      { kind: 'SEEN', label: 'Hello' },
      { kind: 'NOTIFIED', label: 'Reader' },
    ]);
    expect(await Promise.all(people.map(inboxSize))).toEqual([1, 0]);
  });

  it('may have more changes than a list holds, and be undone twice at once', async () => {
    const owner = await stack.newTeam();
    const { id: projectId } = await newProject(owner);
    const run = toolUser(stack, owner);
    const more = Array.from({ length: 49 }, (_, at) => ({ title: `${at}` }));
    for (let batch = 0; batch < 21; batch++) {
      await run.use('card_create', { projectId, title: 'First', more });
    }
    const both = await Promise.all([run.undo(), run.undo()]);
    const sizes = both.map((each) => [each.revertedCount, each.reverted.length]);
    expect(sizes).toEqual(
      expect.arrayContaining([
        [1050, 1000],
        [0, 0],
      ]),
    );
    expect(await layout(owner, projectId)).toEqual([['To do'], ['Doing'], ['Done']]);
  }, 120_000);
});

describe("a person's edits", () => {
  it('are undone and redone in turn, by that person alone', async () => {
    const owner = await stack.newTeam();
    const { id: projectId } = await newProject(owner);
    const [{ id }] = await addCards(owner, projectId, ['a']);
    const rename = (title) => asEdit(owner, (as) => as.mutate('updateCard', { id, title }));
    const [b, c] = [await rename('b'), await rename('c')];
    const gone = await asEdit(owner, (as) => onItems(as, 'deleteItems', id));
    await expectCode(turn(await stack.invite(owner), 'undoEdit', gone), 'NOT_FOUND');
    expect((await turn(owner, 'undoEdit', b)).conflictCount).toBe(1);

    const seen = [];
    for (const [name, edits] of Object.entries({
      undoEdit: [gone, c, b],
      redoEdit: [b, c, gone],
    })) {
      for (const edit of edits) {
        await turn(owner, name, edit);
        seen.push((await layout(owner, projectId))[0][1]);
      }
    }
    expect(seen).toEqual(['c', 'b', 'a', 'b', 'c', undefined]);
    const vias = (await activity(owner, id, 'title')).map(({ via }) => via);
    expect(vias).toEqual(['REDO', 'REDO', 'UNDO', 'UNDO', null, null, null]);
  });

  it('puts a card in the first column if its own has gone', async () => {
    const owner = await stack.newTeam();
    const { id: projectId, columns } = await newProject(owner);
    const [{ id }] = await addCards(owner, projectId, ['a'], { columnId: columns[1].id });
    const moved = await asEdit(owner, (as) =>
      as.mutate('moveCard', { id, columnId: columns[2].id }),
    );
    await onItems(owner, 'deleteItems', columns[1].id);
    await turn(owner, 'undoEdit', moved);
    expect(await layout(owner, projectId)).toEqual([['To do', 'a'], ['Done']]);
  });
});
