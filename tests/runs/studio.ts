import { z } from 'zod';
import { operation } from '#libs/contracts';
import { firstDifference, startFakeModel } from '#libs/fake-model';
import { eventually, startStack } from '#libs/testing';
import { service as gateway } from '../../gateway/src/index.ts';
import { service as agentLoop } from '../../services/agent-loop/src/index.ts';
import { service as loopscope } from '../../services/loopscope/src/index.ts';
import { toolsService } from '../../services/tools/src/index.ts';
import { service as workspace } from '../../services/workspace/src/index.ts';
import { newProject } from '../boards/board.ts';

export { agentLoop, loopscope, workspace };

function testTool(name, options) {
  return operation({
    subject: `workspace.test.${name}`,
    input: z.object({ note: z.string().optional() }),
    output: z.string(),
    tool: { name, description: 'Answered by the test.', ...options },
  });
}

/** Tools that a test answers itself, to hold a call open or to give any result. */
export const probeRead = testTool('probe_read', { effect: 'READ' });
export const probeSend = testTool('probe_send', { effect: 'WRITE', repeatable: false });
export const tools = toolsService([probeRead, probeSend]);

export function startRunStack(env = {}, { withLoop = true } = {}) {
  const services = [gateway, workspace, tools, loopscope, ...(withLoop ? [agentLoop] : [])];
  return startStack(services, { ROOKERY_ALLOW_HOSTS: '127.0.0.1', ...env });
}

const EVENT = `__typename
  ... on StatusChanged { status } ... on RoundStarted { round }
  ... on TextDelta { round text } ... on ReasoningDelta { round text }
  ... on ToolCalled { tool input } ... on ToolFinished { call outcome output }
  ... on QuestionAsked { question choices } ... on PlanChanged { steps { text done } }
  ... on RetryScheduled { reason model retryAt } ... on ContextCompacted { summary }
  ... on ApprovalRequested { approval { id status } }`;
const RUN = `id status answer problem problemCode model roundCount stepsVisible
  usage { inputTokens cachedTokens outputTokens costUsd } changes { entityId summary }
  pendingApprovals { id tool description } events { ${EVENT} }`;
const MESSAGE = 'id authorKind text versionIds attachments { name } run { id }';

/** A conversation as one person uses it. With no id, the first message starts one. */
export class Chat {
  person;
  id;

  constructor(person, id?) {
    this.person = person;
    this.id = id;
  }

  /** Gives the id of the run. */
  async send(text, more = {}) {
    const input = { conversationId: this.id, text, ...more };
    const sent = await this.person.mutate('sendMessage', input, 'conversation { id } run { id }');
    this.id = sent.conversation.id;
    return sent.run.id;
  }

  /** Sends a message, and gives its run once that has ended or waits for a person. */
  async ask(text, more = {}) {
    return this.settled(await this.send(text, more));
  }

  async run(id, selection = RUN) {
    return (await this.person.query(`query ($id: ID!) { run(id: $id) { ${selection} } }`, { id }))
      .run;
  }

  async settled(id, statuses = ['DONE', 'FAILED', 'CANCELLED', 'WAITING']) {
    await eventually(async () => expect(statuses).toContain((await this.run(id, 'status')).status));
    return this.run(id);
  }

  ended(id) {
    return this.settled(id, ['DONE', 'FAILED', 'CANCELLED']);
  }

  follow(runId) {
    const query = `subscription ($runId: ID!) { runEvents(runId: $runId) { ${EVENT} } }`;
    return this.person.subscribe(query, { runId });
  }

  async read(selection) {
    const query = `query ($id: ID!) { conversation(id: $id) { ${selection} } }`;
    return (await this.person.query(query, { id: this.id })).conversation;
  }

  async messages() {
    return (await this.read(`messages(first: 500) { nodes { ${MESSAGE} } }`)).messages.nodes;
  }

  async texts() {
    return (await this.messages()).map(({ text }) => text);
  }
}

/** Gives a maker of teams that have a project and a fake model, and checks the fakes after each test. */
export function useStudios(currentStack) {
  const fakes = [];
  afterEach(async () => {
    const refusals = fakes.flatMap((fake) => (fake.mayRefuse ? [] : fake.refusals));
    await Promise.all(fakes.splice(0).map((fake) => fake.stop()));
    if (refusals.length > 0) throw new Error(`A model refused: ${JSON.stringify(refusals)}`);
  });

  async function addModel(owner, { fake: options = {}, ...input } = {}) {
    const fake = await startFakeModel({ apiKey: 'test-key', ...options });
    fakes.push(fake);
    const model = {
      scope: 'TEAM',
      provider: 'openai-compatible',
      model: 'fake-1',
      apiKey: 'test-key',
    };
    const { id } = await owner.mutate('createModel', { ...model, baseUrl: fake.url, ...input });
    return Object.assign(fake, { id, mayRefuse: false });
  }

  async function openStudio(model = {}) {
    const owner = await currentStack().newTeam();
    const project = await newProject(owner);
    const cardTitles = async () => {
      const query =
        'query ($id: ID!) { project(id: $id) { cards(first: 500) { nodes { title } } } }';
      const { cards } = (await owner.query(query, { id: project.id })).project;
      return cards.nodes.map(({ title }) => title);
    };
    const card = (title) => ({ name: 'card_create', input: { projectId: project.id, title } });
    const chatWith = async (agent) => {
      const { id } = await owner.mutate('createAgent', {
        handle: 'helper',
        instructions: '',
        ...agent,
      });
      const made = await owner.mutate('createConversation', { title: 'Work', agentIds: [id] });
      return Object.assign(new Chat(owner, made.id), { agentId: id });
    };
    const fake = model === null ? null : await addModel(owner, model);
    return { owner, project, fake, chat: new Chat(owner), card, cardTitles, chatWith };
  }

  return { openStudio, addModel };
}

/** Every history opens with a snapshot, since every team has the built-in skills. */
export const afterSnapshot = ({ messages }) => messages.slice(1);
export const ofType = (events, type) => events.filter((event) => event.__typename === type);
export const outcomes = (run) => ofType(run.events, 'ToolFinished').map(({ outcome }) => outcome);
export const streamedText = (events) =>
  ofType(
    events.slice(events.findLastIndex((event) => event.__typename === 'RoundStarted')),
    'TextDelta',
  )
    .map(({ text }) => text)
    .join('');

/** A stream that gives `before`, then waits for `release()`, then gives `after`. */
export function heldStream(before, after = []) {
  const { promise, resolve } = Promise.withResolvers();
  const chunks = (async function* () {
    yield* before;
    await promise;
    yield* after;
  })();
  return { chunks, release: resolve };
}

export function expectIntactPrefix(requests) {
  for (const [index, request] of requests.slice(1).entries()) {
    expect(firstDifference(requests[index], request)).toBeFalsy();
  }
}
