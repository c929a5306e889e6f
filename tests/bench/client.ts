import { createClient } from 'graphql-ws';
// By path: this also runs outside jest, where `#libs/NAME` is the build, which leaves out testing.
import { ApiClient, ApiError } from '../../libs/testing/src/api-client.ts';

const RUN_EVENTS = `subscription ($runId: ID!) { runEvents(runId: $runId) { __typename
  ... on StatusChanged { status } ... on RoundStarted { round } ... on TextDelta { round text }
  ... on ToolCalled { tool input } ... on ToolFinished { outcome output }
  ... on ApprovalRequested { approval { id tool } } ... on QuestionAsked { question } } }`;

/** Keeps one socket open for all of its subscriptions, as the web client does. */
export class Client extends ApiClient {
  #socket;

  /** Yields each event's one root field. */
  async *follow(query, variables = {}) {
    this.#socket ??= createClient({
      url: `${this.url.replace('http', 'ws')}/graphql`,
      connectionParams: { authorization: `Bearer ${this.token}` },
      lazyCloseTimeout: 600_000,
      retryAttempts: 0,
    });
    for await (const { data, errors } of this.#socket.iterate({ query, variables })) {
      if (errors) throw new ApiError(errors[0]);
      yield Object.values(data)[0];
    }
  }

  followRun(runId) {
    return this.follow(RUN_EVENTS, { runId });
  }

  /** With no `conversationId`, starts a conversation with the team's assistant. */
  async send(text, conversationId?) {
    const input = { text, conversationId };
    const sent = await this.mutate('sendMessage', input, 'conversation { id } run { id }');
    return { runId: sent.run.id, conversationId: sent.conversation.id };
  }

  /** Sends a message and follows its run to the end. Throws unless it ends in an answer. */
  async ask(text, conversationId?) {
    const sent = await this.send(text, conversationId);
    let answer = '';
    let status;
    for await (const event of this.followRun(sent.runId)) {
      if (event.__typename === 'TextDelta') answer += event.text;
      status = event.status ?? status;
    }
    if (status === 'DONE') return { ...sent, answer };
    const { problem } = await this.read('run', sent.runId, 'problem');
    throw new Error(`A run ended as ${status}: ${problem}`);
  }

  /** Reads the query field `name(id: ID!)`. */
  async read(name, id, selection) {
    return (await this.query(`query ($id: ID!) { ${name}(id: $id) { ${selection} } }`, { id }))[
      name
    ];
  }

  callTool(name, input) {
    const query =
      'mutation ($name: String!, $input: JSON!) { callTool(name: $name, input: $input) }';
    return this.query(query, { name, input });
  }

  /** Makes the fake model at this address the team's. */
  useModel(baseUrl) {
    const model = { scope: 'TEAM', provider: 'openai-compatible', model: 'fake-1', apiKey: 'key' };
    return this.mutate('createModel', { ...model, baseUrl });
  }

  /** Gives the id of a conversation with a new agent. */
  async chatWith(agent) {
    const { id } = await this.mutate('createAgent', { instructions: '', ...agent });
    return (await this.mutate('createConversation', { title: 'Work', agentIds: [id] })).id;
  }

  async close() {
    await this.#socket?.dispose();
  }
}
