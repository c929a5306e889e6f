import { rewind } from './rewind.ts';

/** Merges line by line, in texts with equally many lines. */
function mergeLines(base, one, other) {
  const [a, b] = [one.split('\n'), other.split('\n')];
  const lines = base.split('\n').map((line, at) => {
    if (a[at] === line) return b[at];
    return b[at] === line ? a[at] : null;
  });
  return lines.includes(null) ? null : lines.join('\n');
}

const kind = { logged: ['body', 'x', 'y'], placing: ['x', 'y'], merge: { body: mergeLines } };
const change = (seq, field, before, after) => ({ seq, fields: { [field]: { before, after } } });
const touch = (seq, field, before, after) => ({ seq, subject: 'other', field, before, after });

it.each([
  ['another part', 'A\nB', { body: 'a\nB' }, []],
  ['the same part', 'AA\nb', {}, ['body']],
])('keeps a later edit to %s of a long text', (_, body, patch, kept) => {
  const changes = [change(1, 'body', 'a\nb', 'A\nb')];
  const rewound = rewind(kind, { body }, changes, [touch(2, 'body', 'A\nb', body)]);
  expect([rewound.patch, rewound.verdicts[0].kept]).toEqual([patch, kept]);
});

it('leaves a place whole if any of it has changed since', () => {
  const { patch } = rewind(kind, { x: 1, y: 5 }, [change(1, 'x', 0, 1)], [touch(2, 'y', 0, 5)]);
  expect(patch).toEqual({});
});

it('stops at an edit that came between two changes', () => {
  const changes = [change(1, 'x', 0, 1), change(3, 'x', 2, 3)];
  expect(rewind(kind, { x: 3 }, changes, [touch(2, 'x', 1, 2)]).patch).toEqual({ x: 2 });
});

it('keeps the last word of a run that worked at the same time', () => {
  const changes = [change(1, 'x', 0, 1), change(3, 'x', 2, 3)];
  const touches = [touch(2, 'x', 1, 2), touch(4, 'x', 3, 1)];
  expect(rewind(kind, { x: 1 }, changes, touches).patch).toEqual({});
});
