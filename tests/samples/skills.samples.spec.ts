import { globSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { startRunStack } from '../runs/studio.ts';
import { importZip, useTool, zipOf } from '../skills/skills.ts';
import { samplePath } from './folder.ts';

const read = (path) => readFileSync(samplePath('skills', path));
const expected = Object.entries(JSON.parse(read('expected.json').toString()));
const filesIn = (folder) => globSync(`${folder}/**/*.*`, { cwd: samplePath('skills') });
const zipOfFolder = (folder) =>
  zipOf(Object.fromEntries(filesIn(folder).map((at) => [at, read(at)])));

let stack;

beforeAll(async () => {
  stack = await startRunStack({}, { withLoop: false });
});
afterAll(() => stack.stop());

it.each(expected)('loads %s', async (path, { name, descriptionChars }) => {
  const person = await stack.newTeam();
  const { skills, skipped } = await importZip(person, zipOfFolder(dirname(path)));
  expect(skipped).toEqual([]);
  expect(skills).toMatchObject([{ name }]);
  expect(Array.from(skills[0].description)).toHaveLength(descriptionChars);
  expect(skills[0].content.files).toHaveLength(filesIn(dirname(path)).length);
  const lastLine = read(path).toString().trimEnd().split('\n').at(-1);
  expect(await useTool(person, 'skill_use', { name })).toContain(lastLine);
});

it('loads them all from one zip, though two share a name', async () => {
  const { skills, skipped } = await importZip(await stack.newTeam(), zipOfFolder('*'));
  expect(skipped).toEqual([]);
  expect(new Set(skills.map(({ name }) => name)).size).toBe(expected.length);
});
