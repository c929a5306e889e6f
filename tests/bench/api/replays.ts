import { strictEqual } from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { timeMs } from '../figures.ts';
import { workRequest } from '../rounds/script.ts';

const POLL_MS = 10;

export const replays = {
  usualSize: 10,
  unit: 'Rounds',
  samples: 5,
  async prepare({ owner }, size) {
    const { id: projectId } = await owner.mutate('createProject', { name: 'Launch' });
    const conversationId = await owner.chatWith({ handle: 'worker', limits: { maxRounds: size } });
    const request = workRequest({ tag: 'replay', cards: size - 1, projectId });
    const { runId } = await owner.ask(request, conversationId);
    const read = (selection) => () => timeMs(() => owner.read('run', runId, selection));
    const replay = async () => {
      const { id } = await owner.mutate('startReplay', { runId });
      let status = 'QUEUED';
      while (status === 'QUEUED' || status === 'RUNNING') {
        await sleep(POLL_MS);
        ({ status } = await owner.read('replay', id, 'status'));
      }
      strictEqual(status, 'DONE');
    };
    return {
      "List a run's findings": read('findings { rule }'),
      'Rebuild its last request': read(
        `round(number: ${size}) { requestBody parts { tokens } cache { state } }`,
      ),
      'Replay it': () => timeMs(replay),
    };
  },
};
