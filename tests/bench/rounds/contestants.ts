import { deepStrictEqual } from 'node:assert';
import { pidIn } from '../machine.ts';
import { startChild } from './child.ts';
import { SMALL_TALK } from './script.ts';

/**
 * A contestant has `ask(text, conversationId)`, which gives `{ conversationId, answer, runMs }`,
 * the table that its cards go to, and the processes whose CPU time is its own.
 */
export async function rookeryContestant({ dataFolder }, owner, model) {
  const modelUrl = await model.call('url');
  const postgresPid = pidIn(dataFolder, 'postgres/server.pid');
  const ownPidFiles = ['run/services.pid', 'nats/server.pid', 'valkey/server.pid'];

  await owner.useModel(modelUrl);
  return {
    name: 'Rookery',
    cardTable: 'workspace.cards',
    pids: [postgresPid, ...ownPidFiles.map((file) => pidIn(dataFolder, file))],
    async ask(text, conversationId?) {
      const startedMs = performance.now();
      const asked = await owner.ask(text, conversationId);
      return { ...asked, runMs: performance.now() - startedMs };
    },
  };
}

export async function startContestants(installation, started, owner, model) {
  const { databaseUrl } = installation;
  const modelUrl = await model.call('url');
  const rookery = await rookeryContestant(installation, owner, model);
  const [postgresPid] = rookery.pids;
  await rookery.ask(SMALL_TALK);
  const setup = await model.call('latestSetup');

  const peer = await startChild(started, new URL('langgraph-process.ts', import.meta.url));
  await peer.call('start', { databaseUrl, modelUrl, ...setup });
  const langGraph = {
    name: 'LangGraph',
    cardTable: 'langgraph.cards',
    pids: [postgresPid, peer.pid],
    ask: (text, conversationId?) => peer.call('ask', { text, conversationId }),
  };
  await langGraph.ask(SMALL_TALK);
  deepStrictEqual(await model.call('latestSetup'), setup, 'The peer sent other text or tools.');

  return { contestants: [rookery, langGraph], toolCount: setup.tools.length };
}
