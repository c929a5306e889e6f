import * as fc from 'fast-check';
import { Replica } from './replica.ts';

const row = (id: string, version: number, title = `v${version}`) => ({ id, version, title });
const shown = (replica: Replica<any>) => [...replica.rows().values()];

it('keeps the highest version, through any repeats and order', async () => {
  const versions = fc.array(fc.nat(9), { minLength: 1 });
  await fc.assert(
    fc.property(versions, (arrivals) => {
      const replica = new Replica();
      for (const version of arrivals) replica.put(row('a', version));
      expect(shown(replica)).toEqual([row('a', Math.max(...arrivals))]);
    }),
    { seed: 1 },
  );
});

it('lets a slow read neither revive nor remove what was heard since it began', () => {
  const replica = new Replica();
  replica.put(row('gone unseen', 1));
  const askedAt = replica.now();
  replica.drop('deleted');
  replica.put(row('created', 1));
  replica.putAll([row('deleted', 1)], askedAt, () => true);
  expect(shown(replica)).toEqual([row('created', 1)]);
});

it('brings a deleted row back for a restore, but not for an older copy', () => {
  const replica = new Replica();
  replica.drop('a', 2);
  replica.put(row('a', 1));
  expect(shown(replica)).toEqual([]);
  replica.put(row('a', 3));
  expect(shown(replica)).toEqual([row('a', 3)]);
});

it('shows the latest stored row once an edit is lifted', () => {
  const replica = new Replica();
  const lift = replica.overlay((rows) => rows.set('a', row('a', 1, 'mine')));
  replica.put(row('a', 2, 'theirs'));
  expect(shown(replica)).toEqual([row('a', 1, 'mine')]);
  lift();
  expect(shown(replica)).toEqual([row('a', 2, 'theirs')]);
});
