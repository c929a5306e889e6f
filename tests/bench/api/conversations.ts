import { strictEqual } from 'node:assert';
import { once } from 'node:events';
import { say, stallAfter } from '#libs/fake-model';
import { inTurn, timeMs } from '../figures.ts';
import { SMALL_TALK } from '../rounds/script.ts';

const PAGE = `latestMessages(first: 50) { totalCount nodes { id authorKind text createdAt versionIds
  user { name } agent { name } attachments { name } run { status changes { summary } } } }`;

export const conversations = {
  usualSize: 100,
  unit: 'messages',
  /** Few, because each turn lengthens the conversation. */
  samples: 11,
  async prepare({ owner, fake }, size) {
    const id = await owner.chatWith({ handle: 'talker' });
    await inTurn(size / 2, () => owner.ask(SMALL_TALK, id));
    const readPage = async () =>
      strictEqual((await owner.read('conversation', id, PAGE)).latestMessages.totalCount, size);
    return {
      'Read the latest 50 messages': () => timeMs(readPage),
      'A turn with no tool call': () => timeMs(() => owner.ask(SMALL_TALK, id)),
      'Stop a streaming answer': () => timeStop(owner, fake, id),
    };
  },
};

/** Until Stop has answered, and the request to the model has been dropped. */
async function timeStop(owner, fake, conversationId) {
  let dropped;
  fake.script(({ signal }) => {
    dropped = once(signal, 'abort');
    return stallAfter(say('Let me see'));
  });
  const { runId } = await owner.send(SMALL_TALK, conversationId);
  for await (const event of owner.followRun(runId)) if (event.__typename === 'TextDelta') break;
  return timeMs(async () => {
    const stop = 'mutation ($runId: ID!) { cancelRun(id: $runId) { status } }';
    strictEqual((await owner.query(stop, { runId })).cancelRun.status, 'CANCELLED');
    await dropped;
  });
}
