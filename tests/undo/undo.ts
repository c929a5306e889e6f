import { randomUUID } from 'node:crypto';
import { dispatchTool, revertChanges } from '#libs/contracts';

const CHANGE = 'entityId action label fields';
export const UNDO = `reverted { ${CHANGE} } revertedCount conflicts { ${CHANGE} keptBecause }
  conflictCount irreversible { kind label }`;

/** Calls `undoRun`, `redoRun`, `undoEdit` or `redoEdit`. */
export async function turn(person, name, id) {
  return (await person.query(`mutation ($id: ID!) { ${name}(id: $id) { ${UNDO} } }`, { id }))[name];
}

/** Calls `deleteItems`, `restoreItems` or `purgeItems`. */
export function onItems(person, name, ...ids) {
  const selection = name === 'purgeItems' ? '' : '{ id }';
  return person.query(`mutation ($ids: [ID!]!) { ${name}(ids: $ids) ${selection} }`, { ids });
}

/** Makes `work`'s requests as one edit of the person's, and gives the edit's id. */
export async function asEdit(person, work) {
  const editId = randomUUID();
  const query = (text, variables) => person.query(text, variables, { 'edit-id': editId });
  await work(Object.create(person, { query: { value: query } }));
  return editId;
}

/** Calls tools as a run does, or with `run: false` as the person, without a model or the agent loop. */
export function toolUser(stack, person, { run = true } = {}) {
  const id = randomUUID();
  const as = run
    ? { agentId: randomUUID(), run: { id, fence: 1, rootCauseId: id } }
    : { editId: id };
  const revert = (redo) =>
    stack.bus.call(revertChanges, { id, of: run ? 'RUN' : 'EDIT', redo }, { actor: person.actor });
  const attempt = (name, input) =>
    stack.bus.call(
      dispatchTool,
      { name, input },
      { actor: { ...person.actor, ...as }, key: randomUUID() },
    );
  return {
    id,
    attempt,
    async use(name, input) {
      const outcome = await attempt(name, input);
      if (outcome.status !== 'done') throw Object.assign(new Error(outcome.message), outcome);
      return outcome.result;
    },
    undo: () => revert(false),
    redo: () => revert(true),
  };
}
