import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempDisposable, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { tryLock } from '#libs/programs';

const scratch = () => mkdtempDisposable(join(tmpdir(), 'rookery-lock-'));
const script = (body: string) => [
  '--input-type=module',
  '--eval',
  `import fs from 'node:fs/promises'; import { tryLock, withLock } from '#libs/programs'; ${body}`,
];

it('lets one process in at a time', async () => {
  const folder = await scratch();
  const counter = join(folder.path, 'counter');
  await writeFile(counter, '0');
  const addFive = script(`
    const [lock, counter] = process.argv.slice(1);
    for (let i = 0; i < 5; i++) {
      await withLock(lock, async () => fs.writeFile(counter, String(+(await fs.readFile(counter)) + 1)));
    }`);
  const args = [...addFive, join(folder.path, 'lock'), counter];

  await Promise.all(Array.from({ length: 4 }, () => promisify(execFile)(process.execPath, args)));

  expect(await readFile(counter, 'utf8')).toBe('20');
  await folder.remove();
});

it('names the holder, and is free once the holder is killed', async () => {
  const folder = await scratch();
  const hold = script(
    `await tryLock(process.argv[1]); console.log('held'); process.stdin.resume();`,
  );
  const holder = spawn(process.execPath, [...hold, folder.path]);
  await once(holder.stdout, 'data');
  expect(await tryLock(folder.path)).toEqual({ held: false, holderPid: holder.pid });

  holder.kill('SIGKILL');
  await once(holder, 'exit');

  expect(await tryLock(folder.path)).toMatchObject({ held: true });
  await folder.remove();
});

it("is not held by a later process that has the dead holder's id", async () => {
  const folder = await scratch();
  await writeFile(join(folder.path, `${process.pid}-earlier.ticket`), '');

  expect(await tryLock(folder.path)).toMatchObject({ held: true });
  await folder.remove();
});
