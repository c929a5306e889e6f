import { strictEqual } from 'node:assert';
import { randomUUID } from 'node:crypto';
import { inTurn, timeMs } from '../figures.ts';

const BATCH_SIZE = 100;

export const undo = {
  usualSize: 200,
  unit: 'changes',
  samples: 3,
  async prepare({ owner }, size) {
    const { id: projectId } = await owner.mutate('createProject', { name: 'Launch' });
    const more = Array.from({ length: BATCH_SIZE - 1 }, (_, at) => ({ title: `Card ${at}` }));
    const input = { projectId, title: 'First', more };
    const query = 'mutation ($input: JSON!) { callTool(name: "card_create", input: $input) }';
    const id = randomUUID();
    await inTurn(size / BATCH_SIZE, () => owner.query(query, { input }, { 'edit-id': id }));
    const turn = (name) =>
      timeMs(async () => {
        const mutation = `mutation ($id: ID!) { turn: ${name}(id: $id) { revertedCount } }`;
        strictEqual((await owner.query(mutation, { id })).turn.revertedCount, size);
      });
    await turn('undoEdit');
    const readTrash = () =>
      owner.query('{ trash { nodes { item { label container { label } } } } }');
    return {
      'Undo them all': () => turn('redoEdit').then(() => turn('undoEdit')),
      'Read a page of the trash': () => timeMs(readTrash),
    };
  },
};
