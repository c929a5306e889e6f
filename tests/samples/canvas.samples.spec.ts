import { readFileSync } from 'node:fs';
import { roundTrip } from '../canvases/canvas.ts';
import { startRunStack } from '../runs/studio.ts';
import { samplePath } from './folder.ts';

const read = (name) => readFileSync(samplePath('canvas', name), 'utf8');

let stack;

beforeAll(async () => {
  stack = await startRunStack({}, { withLoop: false });
});
afterAll(() => stack.stop());

it.each(Object.entries(JSON.parse(read('expected.json'))))(
  'round-trips %s',
  async (name, counts) => {
    const { json, skipped } = await roundTrip(await stack.newTeam(), read(name));
    expect(skipped).toEqual([]);
    expect({ nodes: json.nodes.length, edges: json.edges.length }).toEqual(counts);
    expect(json).toEqual(JSON.parse(read(name)));
  },
);
