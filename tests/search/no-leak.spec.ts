import * as fc from 'fast-check';
import {
  deleteConversation,
  deleteItems,
  deleteProject,
  restoreItems,
  search,
  shareConversation,
  updateNote,
  updateProject,
} from '#libs/contracts';
import { addCards, newProject } from '../boards/board.ts';
import { addNote, importChats, indexed, startSearch, withIndexFrozen } from './searching.ts';

let stack;
let people;
beforeAll(async () => {
  stack = await startSearch();
  const owner = await stack.newTeam();
  people = [owner, await stack.invite(owner), await stack.invite(owner)];
}, 120_000);
afterAll(() => stack.stop());

/** Each has `readers()`, which is 'team' or people, and `change(step)`, which keeps that true. */
async function makeProject(owner, word) {
  const { id } = await newProject(owner);
  const [card] = await addCards(owner, id, [word]);
  const state = { readers: 'team', deleted: false };
  return {
    id: card.id,
    readers: () => (state.deleted ? [] : state.readers),
    async change({ action, others }) {
      if (state.deleted || action === 'delete') {
        if (state.deleted) await owner.call(restoreItems, { ids: [id] });
        else await owner.call(deleteProject, { id });
        state.deleted = !state.deleted;
        return;
      }
      const members = [...new Set([owner, ...others])];
      const visibility = action === 'open' ? 'TEAM' : 'PRIVATE';
      await owner.call(updateProject, {
        id,
        visibility,
        memberIds: members.map((each) => each.id),
      });
      state.readers = action === 'open' ? 'team' : members;
    },
  };
}

/** The word is in a note inside the one that changes. */
async function makeNote(owner, word) {
  const id = await addNote(owner, 'Outer', '', { visibility: 'PRIVATE' });
  const state = { readers: [owner], deleted: false };
  return {
    id: await addNote(owner, 'Inner', word, { parentId: id }),
    readers: () => (state.deleted ? [] : state.readers),
    async change({ action }) {
      if (state.deleted || action === 'delete') {
        await owner.call(state.deleted ? restoreItems : deleteItems, { ids: [id] });
        state.deleted = !state.deleted;
        return;
      }
      await owner.call(updateNote, { id, visibility: action === 'open' ? 'TEAM' : 'PRIVATE' });
      state.readers = action === 'open' ? 'team' : [owner];
    },
  };
}

async function makeChat(owner, word) {
  const [id] = await importChats(owner, [
    { title: 'Chat', messages: [{ role: 'user', text: word }] },
  ]);
  const { conversation } = await owner.query(
    `{ conversation(id: "${id}") { messages { nodes { id } } } }`,
  );
  let members = [owner];
  return {
    id: conversation.messages.nodes[0].id,
    readers: () => members,
    async change({ action, others }) {
      if (members.length === 0) return;
      if (action === 'open') {
        await owner.call(shareConversation, { id, userIds: others.map((each) => each.id) });
        members = [...new Set([...members, ...others])];
        return;
      }
      const leaver = action === 'delete' ? owner : members.at(-1);
      await leaver.call(deleteConversation, { id });
      members = leaver === owner ? [] : members.filter((each) => each !== leaver);
    },
  };
}

/** Every person, alone, with each other one, and before the whole team. */
function askings() {
  return people.flatMap((person) => [
    { person, listeners: 'team', audience: { kind: 'team' } },
    ...people.map((other) => ({
      person,
      listeners: [person, other],
      audience: other === person ? undefined : { kind: 'people', userIds: [other.id] },
    })),
  ]);
}

const mayRead = (readers, listeners) =>
  readers === 'team' || (listeners !== 'team' && listeners.every((each) => readers.includes(each)));

function compare(things, query, expectation) {
  return Promise.all(
    askings().map(async ({ person, listeners, audience }) => {
      const hits = await person.call(search, { query }, { actor: { audience } });
      const allowed = things.filter((thing) => mayRead(thing.readers(), listeners));
      expectation(new Set(hits.map(({ id }) => id)), new Set(allowed.map(({ id }) => id)));
    }),
  );
}

const step = fc.record({
  thing: fc.nat(2),
  action: fc.constantFrom('open', 'open', 'close', 'close', 'delete'),
  others: fc.subarray([0, 1, 2]),
});

it('shows an audience nothing that one of it may not read, and all the rest once indexed', async () => {
  let round = 0;
  const bursts = fc.array(fc.array(step, { minLength: 2, maxLength: 4 }), {
    minLength: 3,
    maxLength: 3,
  });
  const property = fc.property(
    fc.tuple(fc.nat(2), fc.nat(2), fc.nat(2)),
    bursts,
    async (owners, all) => {
      const word = `word${round++}x`;
      const things = await Promise.all(
        [makeProject, makeNote, makeChat].map((make, at) => make(people[owners[at]], word)),
      );
      await indexed(people[0]);
      for (const burst of all) {
        await withIndexFrozen(stack, people[0].teamId, async () => {
          for (const { thing, action, others } of burst) {
            await things[thing].change({ action, others: others.map((at) => people[at]) });
            await compare(things, word, (found, allowed) =>
              expect(found.difference(allowed).size).toBe(0),
            );
          }
        });
        await indexed(people[0]);
        await compare(things, word, (found, allowed) => expect(found).toEqual(allowed));
      }
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 4, endOnFailure: true });
}, 180_000);
