import { addDays } from '../days.ts';

/** Each board's columns from the left, and their cards from the top. */
const BOARDS = {
  Website: {
    'To do': [
      { title: 'Rewrite the pricing page', dueInDays: 9 },
      { title: 'Fix the signup form', dueInDays: -2 },
      {
        title: 'Renew the domain',
        description: 'The registrar is Quillhost. It costs $38 a year.',
      },
    ],
    Doing: [
      { title: 'Build the new navigation', dueInDays: -5 },
      { title: 'Choose team photos', dueInDays: 3 },
    ],
    Done: [{ title: 'Interview customers', dueInDays: -20 }, { title: 'Agree on the site map' }],
  },
  'Product launch': { 'To do': [], Doing: [], Done: [] },
  'Old experiments': { Ideas: [{ title: 'Try a chat widget' }] },
  年会筹备: {
    待办: [
      { title: '预订场地', dueInDays: 6, description: '预算 42000 元，需要容纳 120 人。' },
      { title: '采购奖品' },
      { title: '设计邀请函', dueInDays: 12 },
    ],
    进行中: [{ title: '收集节目单', dueInDays: 2 }],
    已完成: [{ title: '确定日期' }],
  },
  旧版官网: { 待办: [{ title: '更新备案信息' }] },
};

const READ = `{ projects { nodes { name visibility columns { id name }
  cards(first: 500) { nodes { columnId title description dueOn } } } } }`;

/** Gives the ids of projects by name, of cards by title, and of columns by `PROJECT/COLUMN`. */
export async function seed(person, today) {
  const ids = {};
  for (const [name, board] of Object.entries(BOARDS)) {
    const input = { name, columns: Object.keys(board) };
    const { id: projectId, columns } = await person.mutate(
      'createProject',
      input,
      'id columns { id name }',
    );
    ids[name] = projectId;
    for (const { id: columnId, name: column } of columns) {
      ids[`${name}/${column}`] = columnId;
      for (const { dueInDays, ...card } of board[column]) {
        const dueOn = dueInDays && addDays(today, dueInDays);
        ids[card.title] = (
          await person.mutate('createCard', { ...card, dueOn, projectId, columnId })
        ).id;
      }
    }
  }
  return ids;
}

/** The projects by name, each as `{ visibility, columns: [{ name, cards }] }`. */
export async function read(person) {
  const workspace = {};
  for (const { name, visibility, columns, cards } of (await person.query(READ)).projects.nodes) {
    const inColumn = (id) =>
      cards.nodes
        .filter(({ columnId }) => columnId === id)
        .map(({ title, description, dueOn }) => ({ title, description, dueOn }));
    // A project that was made twice must not hide the first.
    const key = name in workspace ? `${name} (again)` : name;
    workspace[key] = {
      visibility,
      columns: columns.map((each) => ({ name: each.name, cards: inColumn(each.id) })),
    };
  }
  return workspace;
}

export const newCard = (title, fields = {}) => ({ title, description: '', dueOn: null, ...fields });
export const newColumn = (name, cards = []) => ({ name, cards });
export const cardsIn = (project, column) =>
  project.columns.find(({ name }) => name === column)?.cards ?? [];

export function cardOf(project, title) {
  return project.columns.flatMap(({ cards }) => cards).find((card) => card.title === title);
}

/** Removes a card from its column, and gives it. */
export function take(project, title) {
  const card = cardOf(project, title);
  for (const column of project.columns) column.cards = column.cards.filter((each) => each !== card);
  return card;
}

/** Where a request does not say at which place in the column, any place will do. */
export function putAnywhere([expected, actual], column, ...cards) {
  const order = cardsIn(actual ?? expected, column).map(({ title }) => title);
  for (const card of cards.toSorted((a, b) => order.indexOf(a.title) - order.indexOf(b.title))) {
    cardsIn(expected, column).splice(order.indexOf(card.title), 0, card);
  }
}
