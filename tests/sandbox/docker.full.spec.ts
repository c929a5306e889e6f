import { eventually } from '#libs/testing';
import { startDockerEngine } from './docker-engine.ts';
import { describeDriver, FIRST_USE_MS } from './driver-suite.ts';

let engine;
beforeAll(async () => (engine = await startDockerEngine()), FIRST_USE_MS);
afterAll(() => engine?.stop());

describe('Docker', () => {
  describeDriver('docker', { settings: () => engine.settings });
});

it('has built one image, and left no container behind', async () => {
  const filters = { reference: ['rookery-sandbox'] };
  expect(await engine.docker.listImages({ filters })).toHaveLength(1);
  await eventually(async () => {
    expect(await engine.docker.listContainers({ all: true })).toEqual([]);
  });
});
