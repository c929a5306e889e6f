import { strictEqual } from 'node:assert';
import { eventually } from '../../../libs/testing/src/eventually.ts';
import { timeMs } from '../figures.ts';
import { workRequest } from '../rounds/script.ts';

const TRACE = `status usage { inputTokens outputTokens }
  spans { id parentId name service offsetMs durationMs failed round call attributes }`;

export const traces = {
  usualSize: 10,
  unit: 'Rounds',
  samples: 31,
  async prepare({ owner }, size) {
    const { id: projectId } = await owner.mutate('createProject', { name: 'Launch' });
    const conversationId = await owner.chatWith({ handle: 'worker', limits: { maxRounds: size } });
    const request = workRequest({ tag: 'trace', cards: size - 1, projectId });
    const { runId } = await owner.ask(request, conversationId);
    const openTrace = async () => {
      const { spans } = await owner.read('run', runId, TRACE);
      strictEqual(spans.filter(({ name }) => name.startsWith('chat ')).length, size);
    };
    await eventually(openTrace);
    const round = `round(number: ${size - 1}) { system input { role text } text calls { tool input output } }`;
    return {
      'Open a trace': () => timeMs(openTrace),
      'Open one Round of it': () => timeMs(() => owner.read('run', runId, round)),
    };
  },
};
