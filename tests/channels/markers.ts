import { newProject } from '../boards/board.ts';
import { remember } from '../memory/memory.ts';
import { addSkill } from '../skills/skills.ts';
import { use } from '../tools/calls.ts';

export const MARKER = 'zebrafinch';
const text = `Plan ${MARKER}`;

/**
 * Puts the marker in every kind of item that a group must not read, and ties those to a card of the
 * attached project. Gives their ids by kind.
 */
export async function plantMarkers(owner, attached) {
  const make = async (name, input) =>
    /"id":"([^"]+)"/.exec(JSON.stringify(await use(owner, name, input)))[1];
  const table = `plan\n${MARKER}`;
  const { id: projectId } = await newProject(owner, { name: text });
  const cardId = await make('card_create', { projectId, title: text });
  const trashed = await make('card_create', { projectId, title: text });
  const nodes = ['a', 'b'].map((key) => ({ key, text }));
  const edges = [{ from: 'a', to: 'b', label: text }];
  const canvasId = await make('canvas_draw', { name: text, nodes, edges });
  const calendarId = await make('calendar_save', { name: text, visibility: 'TEAM' });
  const events = [{ calendarId, title: text, start: '2027-03-01T09:00' }];
  const inEachPlace = (write) => Promise.all(['team', 'mine', projectId].map(write));
  const planted = {
    PROJECT: [projectId],
    COLUMN: [await make('column_create', { projectId, name: text })],
    CARD: [cardId, trashed],
    COMMENT: [await make('comment_save', { cardId, body: text })],
    NOTE: [await make('note_create', { title: text, markdown: text, visibility: 'TEAM' })],
    CALENDAR: [calendarId],
    EVENT: [await make('event_save', { events })],
    SCHEDULE: [await make('schedule_save', { schedules: [{ title: text, everyMinutes: 600 }] })],
    FOLDER: [await make('folder_create', { paths: [text], placeId: 'team' })],
    FILE: await inEachPlace((placeId) =>
      make('file_write', { name: `${text}.csv`, text: table, placeId }),
    ),
    CANVAS: [canvasId],
    // These are reached through the items that hold them.
    CANVAS_NODE: [],
    CANVAS_EDGE: [],
    ATTACHMENT: [],
    LINK: [],
    MEMORY: await Promise.all(
      [{}, { team: true }, { projectId }].map(async (at) => (await remember(owner, text, at)).id),
    ),
  };
  await addSkill(owner, { name: MARKER, description: text });
  await use(owner, 'file_attach', { itemId: cardId, fileIds: planted.FILE });

  const own = { projectId: attached.id, title: 'Plan the fair' };
  const near = { projectId: attached.id, cardId: await make('card_create', own) };
  const toIds = [cardId, canvasId, ...planted.NOTE, ...planted.EVENT, ...planted.FILE];
  await use(owner, 'item_link', { id: near.cardId, toIds });
  await use(owner, 'item_delete', { ids: [trashed] });
  return { planted, near };
}

const withEach = (input) => (ids, near) => ids.map((id) => input(id, near));
const sql = 'SELECT * FROM data';

/** For each tool that a group is offered, calls that try to reach these ids. A new tool adds an entry. */
export const probes = {
  project_list: () => [{}],
  project_read: (ids, near) => [...ids, near.projectId].map((id) => ({ id })),
  column_create: withEach((projectId) => ({ projectId, name: 'More' })),
  column_update: withEach((id) => ({ id, isDone: true })),
  card_list: (ids) => [{}, { text: 'plan' }, ...ids.map((projectId) => ({ projectId }))],
  card_read: (ids, near) => [...ids, near.cardId].map((id) => ({ id })),
  card_create: withEach((projectId) => ({ projectId, title: 'More' })),
  card_update: withEach((id) => ({ id, dueOn: '2027-03-01' })),
  comment_save: withEach((cardId) => ({ cardId, body: 'More' })),
  teammate_list: () => [{}],
  file_list: (ids) => [
    {},
    { query: 'plan' },
    ...[...ids, 'team', 'mine'].map((placeId) => ({ placeId })),
    ...ids.map((attachedTo) => ({ attachedTo })),
  ],
  file_read: withEach((id) => ({ id })),
  file_write: withEach((id) => ({ id, text: 'More' })),
  folder_create: withEach((placeId) => ({ placeId, paths: ['More'] })),
  file_update: withEach((id, near) => ({ changes: [{ id, placeId: near.projectId }] })),
  file_attach: withEach((id, near) => ({ itemId: near.cardId, fileIds: [id] })),
  item_delete: withEach((id) => ({ ids: [id] })),
  item_restore: withEach((id) => ({ ids: [id] })),
  item_history: (ids, near) => [...ids, near.cardId].map((id) => ({ id })),
  item_related: (ids, near) => [...ids, near.cardId].map((id) => ({ id })),
  item_link: withEach((id, near) => ({ id: near.cardId, toIds: [id] })),
  trash_list: () => [{}],
  schedule_save: withEach((id) => ({ schedules: [{ id, paused: true }] })),
  search: (ids) => [undefined, ...ids].map((withinId) => ({ query: 'plan', withinId, first: 100 })),
  memory_save: withEach((projectId) => ({ projectId, content: 'More' })),
  memory_update: withEach((id) => ({ id, pinned: true })),
  table_query: withEach((fileId) => ({ fileId, sql })),
  sheet_write: withEach((fileId) => ({ name: 'a.csv', fileId, sheets: [{ sql }] })),
  chart_draw: withEach((fileId) => ({ name: 'a.svg', type: 'bar', fileId, sql })),
  // It reads nothing of the team's. An address would wait for approval.
  web_fetch: () => [],
};
