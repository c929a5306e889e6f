import { randomBytes, randomUUID } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { eventually } from '#libs/testing';

const MB = 2 ** 20;

async function* from(...chunks) {
  for (const chunk of chunks) yield typeof chunk === 'function' ? await chunk() : chunk;
}

/** What every store must do. `unfinished` counts the uploads that it holds half written. */
export function behavesAsAStore(current) {
  const read = (key, range) => buffer(current().store.read(key, range));

  it.each([0, 4, 11 * MB])('keeps %i bytes, until they are deleted', async (sizeBytes) => {
    const { store } = current();
    const bytes = randomBytes(sizeBytes);
    const stored = await store.write(from(bytes), sizeBytes);
    expect(stored.sizeBytes).toBe(sizeBytes);
    expect((await read(stored.key)).equals(bytes)).toBe(true);
    await store.delete(stored.key);
    await store.delete(stored.key);
    await expect(read(stored.key)).rejects.toThrow(/ENOENT|does not exist/);
  });

  it('reads a range', async () => {
    const { key } = await current().store.write(from(Buffer.from('abcdef')), 6);
    expect(String(await read(key, { start: 1, end: 3 }))).toBe('bcd');
  });

  it.each([
    ['too large', () => randomBytes(2 * MB), 'at most 12 MB'],
    ['cut off', () => Promise.reject(new Error('cut off')), 'cut off'],
  ])('leaves nothing of an upload that is %s', async (_, last, message) => {
    const { store, unfinished } = current();
    const key = randomUUID();
    const writing = store.write(from(randomBytes(11 * MB), last), 12 * MB, key);
    await expect(writing).rejects.toThrow(message);
    await expect(read(key)).rejects.toThrow(/ENOENT|does not exist/);
    expect(await unfinished()).toBe(0);
  });

  it('takes no path for a key', () => {
    expect(() => current().store.read('../other')).toThrow('GUID');
  });

  it('removes what a killed process left, but not an upload under way', async () => {
    const { store, unfinished } = current();
    const rest = Promise.withResolvers();
    const stalled = store.write(
      from(randomBytes(11 * MB), () => rest.promise),
      12 * MB,
    );
    await eventually(async () => expect(await unfinished()).toBe(1));
    await store.removeAbandoned(new Date(Date.now() - 3_600_000));
    expect(await unfinished()).toBe(1);
    await eventually(async () => {
      await store.removeAbandoned(new Date(Date.now() + 3_600_000));
      expect(await unfinished()).toBe(0);
    });
    rest.reject(new Error('killed'));
    await stalled.catch(() => {});
  });
}
