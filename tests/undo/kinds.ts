const sticky = (n) => ({ key: `n${n}`, text: `Idea ${n}` });
const part = (any, n, scope) => ({ id: any('EVENT'), occurrence: `2027-03-1${n}`, scope });
const tie = (n) => ({ from: `n${n}`, to: `n${n + 1}` });

/**
 * What the property test knows of each kind: its table, the columns that undo must put back, the
 * items that a test starts with, and tool calls that change it. A new kind adds an entry.
 *
 * A call is made from `any(TYPE)`, which picks an id, and `n`, a small number. It may be refused.
 */
export const kinds = {
  PROJECT: {
    table: 'projects',
    columns: ['name', 'archived'],
    seed: () => [['project_create', { name: 'Launch' }]],
    calls: [
      (_, n) => ['project_create', { name: `Project ${n}` }],
      (any, n) => ['project_update', { id: any('PROJECT'), name: `Renamed ${n}` }],
      (any, n) => ['project_update', { id: any('PROJECT'), archived: n === 0 }],
    ],
  },
  COLUMN: {
    table: 'columns',
    columns: ['name', 'position'],
    within: 'project_id',
    calls: [
      (any, n) => ['column_create', { projectId: any('PROJECT'), name: `Column ${n}` }],
      (any, n) => ['column_update', { id: any('COLUMN'), name: `Renamed ${n}` }],
      (any) => ['column_update', { id: any('COLUMN'), beforeId: any('COLUMN') }],
    ],
  },
  CARD: {
    table: 'cards',
    columns: ['title', 'description', 'due_on', 'labels', 'column_id', 'position'],
    within: 'project_id',
    seed: (any) =>
      ['a', 'b', 'c'].map((title) => ['card_create', { projectId: any('PROJECT'), title }]),
    calls: [
      (any, n) => ['card_create', { projectId: any('PROJECT'), title: `Card ${n}` }],
      (any, n) => ['card_update', { id: any('CARD'), title: `Title ${n}` }],
      (any, n) => ['card_update', { id: any('CARD'), title: `Title ${n}`, dueOn: `2027-03-1${n}` }],
      (any, n) => ['card_update', { id: any('CARD'), description: `${n}`, addLabels: [`l${n}`] }],
      (any) => ['card_update', { id: any('CARD'), columnId: any('COLUMN') }],
      (any) => ['card_update', { id: any('CARD'), beforeId: any('CARD') }],
    ],
  },
  COMMENT: {
    table: 'comments',
    columns: ['body'],
    within: 'card_id',
    calls: [(any, n) => ['comment_save', { cardId: any('CARD'), body: `Comment ${n}` }]],
  },
  SCHEDULE: {
    table: 'schedules',
    columns: ['title', 'timing', 'paused'],
    seed: () => [['schedule_save', { schedules: [{ title: 'Stretch', everyMinutes: 600 }] }]],
    calls: [
      (any, n) => [
        'schedule_save',
        { schedules: [{ id: any('SCHEDULE'), everyMinutes: 601 + n, paused: n === 0 }] },
      ],
    ],
  },
  EVENT: {
    table: 'events',
    columns: ['title', 'start', 'duration', 'rule', 'exceptions', 'reminder_minutes'],
    seed: () => [
      [
        'event_save',
        {
          events: [
            { title: 'Review', start: '2027-03-01T09:00' },
            { title: 'Stand-up', start: '2027-03-01T09:00', rule: 'FREQ=DAILY;COUNT=30' },
          ],
        },
      ],
    ],
    calls: [
      (any, n) => ['event_save', { events: [{ id: any('EVENT'), title: `Event ${n}` }] }],
      (any, n) => ['event_save', { events: [{ id: any('EVENT'), start: `2027-03-1${n}T10:00` }] }],
      (any, n) => [
        'event_save',
        { events: [{ id: any('EVENT'), rule: `FREQ=DAILY;COUNT=2${n}` }] },
      ],
      ...['THIS', 'FOLLOWING', 'ALL'].flatMap((scope) => [
        (any, n) => [
          'event_save',
          {
            events: [{ ...part(any, n, scope), title: `Part ${n}`, start: `2027-03-1${n}T11:00` }],
          },
        ],
        (any, n) => ['event_delete', { events: [part(any, n, scope)] }],
      ]),
      (any, n) => ['event_save', { events: [{ ...part(any, n, 'THIS'), reminderMinutes: n }] }],
    ],
  },
  FOLDER: {
    table: 'folders',
    columns: ['name', 'folder_id', 'project_id'],
    within: 'COALESCE(folder_id, project_id)',
    seed: (any) => [['folder_create', { paths: ['a', 'b'], placeId: any('PROJECT') }]],
    calls: [
      (any, n) => ['folder_create', { paths: [`Folder ${n}`], placeId: any('FOLDER') }],
      (any) => ['file_update', { changes: [{ id: any('FOLDER'), placeId: any('FOLDER') }] }],
    ],
  },
  FILE: {
    table: 'files',
    columns: ['name', 'blob_key', 'folder_id', 'project_id'],
    within: 'COALESCE(folder_id, project_id)',
    seed: (any) => [['file_write', { name: 'a.txt', text: 'a', placeId: any('FOLDER') }]],
    calls: [
      (any, n) => ['file_write', { id: any('FILE'), text: `${n}` }],
      (any) => ['file_update', { changes: [{ id: any('FILE'), placeId: any('FOLDER') }] }],
    ],
  },
  NOTE: {
    table: 'notes',
    columns: ['title', 'markdown', 'tags', 'decision', 'parent_id'],
    within: 'parent_id',
    seed: () => ['a', 'b'].map((title) => ['note_create', { title, markdown: 'one\n\ntwo' }]),
    calls: [
      (any, n) => ['note_create', { title: `Note ${n}`, markdown: '', parentId: any('NOTE') }],
      (any, n) => ['note_update', { id: any('NOTE'), append: `Line ${n}`, tags: [`t${n}`] }],
      (any, n) => ['note_update', { id: any('NOTE'), edits: [{ old: 'one', new: `one ${n}` }] }],
      (any, n) => ['note_update', { id: any('NOTE'), title: `Title ${n}`, decision: 'PROPOSED' }],
      (any) => ['note_update', { id: any('NOTE'), parentId: any('NOTE') }],
    ],
  },
  CANVAS: {
    table: 'canvases',
    columns: ['name'],
    seed: () => [['canvas_draw', { name: 'Map', nodes: [0, 1].map(sticky), edges: [tie(0)] }]],
    calls: [
      (_, n) => [
        'canvas_draw',
        { name: `Map ${n}`, nodes: [n, n + 1].map(sticky), edges: [tie(n)] },
      ],
      (any, n) => ['canvas_draw', { id: any('CANVAS'), name: `Renamed ${n}`, arrange: true }],
    ],
  },
  CANVAS_NODE: {
    table: 'canvas_nodes',
    columns: ['text', 'item_id', 'color', 'x', 'y'],
    within: 'canvas_id',
    calls: [
      (any, n) => [
        'canvas_draw',
        { id: any('CANVAS'), nodes: [{ ...sticky(n), color: `${n + 1}` }] },
      ],
      (any, n) => ['canvas_draw', { id: any('CANVAS'), nodes: [{ key: `n${n}`, remove: true }] }],
      (any) => [
        'canvas_draw',
        { id: any('CANVAS'), nodes: [{ key: 'item', itemId: any('CARD') }] },
      ],
    ],
  },
  CANVAS_EDGE: {
    table: 'canvas_edges',
    columns: ['label'],
    within: 'canvas_id',
    calls: [
      (any, n) => [
        'canvas_draw',
        { id: any('CANVAS'), edges: [{ ...tie(n % 2), label: `${n}`, remove: n === 0 }] },
      ],
    ],
  },
  LINK: {
    table: 'links',
    columns: ['from_id', 'to_id'],
    within: 'from_id',
    calls: [
      (any, n) => ['item_link', { id: any('CARD'), toIds: [any()], remove: n === 0 }],
      (any) => ['item_delete', { ids: [any()] }],
      (any) => ['item_delete', { ids: [any('CARD')] }],
      (any) => ['item_restore', { ids: [any()] }],
    ],
  },
};
