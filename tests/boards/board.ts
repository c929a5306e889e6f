export const CARD = 'id title description dueOn columnId position version changedByRunId';

/** A new project, whose `columns` are To do, Doing and Done unless the input names others. */
export function newProject(person, input = {}) {
  return person.mutate('createProject', { name: 'Launch', ...input }, 'id columns { id name }');
}

export async function addCards(person, projectId, titles, input = {}) {
  const cards = [];
  for (const title of titles) {
    cards.push(await person.mutate('createCard', { projectId, title, ...input }, CARD));
  }
  return cards;
}

/** Calls a mutation that takes only an id. */
export function byId(person, name, id) {
  return person.query(`mutation ($id: ID!) { ${name}(id: $id) { id } }`, { id });
}

/** Each column's name with its cards' titles, left to right and top to bottom. */
export async function layout(person, id) {
  const { project } = await person.query(
    `query ($id: ID!) { project(id: $id) {
      columns { id name } cards(first: 500) { nodes { title columnId } } } }`,
    { id },
  );
  return project.columns.map((column) => [
    column.name,
    ...project.cards.nodes.filter((card) => card.columnId === column.id).map((card) => card.title),
  ]);
}

export async function callTool(person, name, input) {
  const query = 'mutation ($name: String!, $input: JSON!) { callTool(name: $name, input: $input) }';
  return (await person.query(query, { name, input })).callTool;
}

export const expectCode = (promise, code) => expect(promise).rejects.toMatchObject({ code });
