import { isDeepStrictEqual } from 'node:util';
import * as fc from 'fast-check';
import { startRunStack } from '../runs/studio.ts';
import { kinds } from './kinds.ts';
import { toolUser } from './undo.ts';

const SETTINGS = { seed: 4, numRuns: Number(process.env.UNDO_RUNS ?? 10), endOnFailure: true };
const TIMEOUT_MS = 20_000 * SETTINGS.numRuns;
const calls = Object.values(kinds).flatMap((kind) => kind.calls);
const step = fc.record({
  call: fc.noBias(fc.nat(calls.length - 1)),
  picks: fc.array(fc.nat(999), { minLength: 4, maxLength: 4 }),
  n: fc.nat(3),
});
const steps = (minLength, maxLength) => fc.array(step, { minLength, maxLength, size: 'max' });

let stack;
let owner;

beforeAll(async () => {
  stack = await startRunStack({}, { withLoop: false });
  owner = await stack.newTeam();
});
afterAll(() => stack.stop());

/** The items made from now on, read from their own tables and not from the change log. */
async function newWorld() {
  const [{ start }] = await stack.sql(
    'SELECT COALESCE(max(seq), 0) AS start FROM workspace.changes',
  );
  const selects = Object.entries(kinds).map(
    ([type, { table, columns, within = 'NULL::uuid' }]) => `
      SELECT id, '${type}' AS type, ${within} AS holder, deleted_at IS NOT NULL AS trashed,
        json_build_object(${columns.map((name) => `'${name}', ${name}`).join(', ')}) AS fields
      FROM workspace.${table} WHERE id IN (SELECT entity_id FROM workspace.changes WHERE seq > $1)`,
  );
  const rows = () => stack.sql(`${selects.join(' UNION ALL ')} ORDER BY id`, [start]);
  const picker = async (picks) => {
    const all = await rows();
    const left = [...picks];
    return (type?) => {
      const choices = all.filter((row) => (type ? row.type === type : row.type !== 'LINK'));
      return choices[(left.pop() ?? 0) % choices.length]?.id;
    };
  };
  const seeder = toolUser(stack, owner, { run: false });
  for (const kind of Object.values(kinds)) {
    for (const call of kind.seed?.(await picker([])) ?? []) await seeder.use(...call);
  }
  return {
    async play(user, script) {
      for (const { call, picks, n } of script) {
        const outcome = await user.attempt(...calls[call](await picker(picks), n));
        expect(outcome.message ?? '').not.toMatch(/There is no tool|Unrecognized key/);
      }
    },
    /** The fields of each item, and whether it was itself put in the trash. */
    async stored() {
      return new Map((await rows()).map(({ id, fields, trashed }) => [id, { ...fields, trashed }]));
    },
    /** The fields of each item that is out of the trash. */
    async state() {
      const byId = new Map((await rows()).map((row) => [row.id, row]));
      const isGone = (row) => Boolean(row) && (row.trashed || isGone(byId.get(row.holder)));
      const live = [...byId.values()].filter((row) => !isGone(row));
      return Object.fromEntries(live.map((row) => [row.id, row.fields]));
    },
  };
}

it(
  'restores the earlier state after any run, and the later one on redo',
  async () => {
    const property = fc.property(steps(0, 3), steps(4, 14), async (earlier, script) => {
      const world = await newWorld();
      await world.play(toolUser(stack, owner, { run: false }), earlier);
      const before = await world.state();
      const run = toolUser(stack, owner);
      await world.play(run, script);
      const after = await world.state();

      for (const [turn, expected] of [
        [run.undo, before],
        [run.undo, before],
        [run.redo, after],
        [run.undo, before],
      ]) {
        expect((await turn()).conflicts).toEqual([]);
        expect(await world.state()).toEqual(expected);
      }
    });
    await fc.assert(property, SETTINGS);
  },
  TIMEOUT_MS,
);

it(
  'keeps whatever a person changed after any run',
  async () => {
    const property = fc.property(steps(4, 10), steps(2, 6), async (script, edits) => {
      const world = await newWorld();
      const run = toolUser(stack, owner);
      await world.play(run, script);
      const left = await world.stored();
      await world.play(toolUser(stack, owner, { run: false }), edits);
      const shown = await world.state();
      const theirs = [...(await world.stored())].flatMap(([id, fields]) =>
        Object.entries(fields)
          // Undo merges into a note's text, so that is not kept whole. Its own tests cover it.
          .filter(([name]) => name !== 'markdown')
          .filter(([name, value]) => !isDeepStrictEqual(value, left.get(id)?.[name]))
          .map(([name, value]) => ({ id, name, value })),
      );

      for (const turn of [run.undo, run.redo]) {
        await turn();
        const [stored, live] = [await world.stored(), await world.state()];
        expect(theirs.map((edit) => ({ ...edit, value: stored.get(edit.id)[edit.name] }))).toEqual(
          theirs,
        );
        expect(theirs.filter(({ id }) => shown[id] && !live[id])).toEqual([]);
      }
    });
    await fc.assert(property, SETTINGS);
  },
  TIMEOUT_MS,
);
