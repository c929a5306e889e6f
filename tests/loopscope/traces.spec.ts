import { gzipSync } from 'node:zlib';
import { context, SpanStatusCode, trace as traceApi } from '@opentelemetry/api';
import { BatchSpanProcessor, TracerProvider } from '@opentelemetry/sdk-trace';
import { spansEnded } from '#libs/contracts';
import { callTool, callTools, fail, say } from '#libs/fake-model';
import { eventually, expectRefusal } from '#libs/testing';
import { encode } from '../../services/loopscope/src/otlp/protobuf.ts';
import {
  agentLoop,
  Chat,
  heldStream,
  loopscope,
  startRunStack,
  useStudios,
} from '../runs/studio.ts';
import { startFakeTempo } from './fake-tempo.ts';
import { hexId, newSender, otlpRequest, otlpSpan } from './outside.ts';

const METRICS_TOKEN = 'a-token-for-prometheus';
const USAGE = 'usage { inputTokens cachedTokens outputTokens costUsd }';
const ROW = `id outside timingsOnly name run { prompt } status agentName channel models tools roundCount durationMs ${USAGE}`;
const DETAIL = `trace { ${ROW} } source truncated timeSplit { queueMs modelMs toolsMs peopleMs ownMs }
  spans { id parentId name service kind open runId failed offsetMs durationMs attributes }`;

let stack;
let tempo;
let receiver;
const { openStudio } = useStudios(() => stack);

beforeAll(async () => {
  [tempo, receiver] = await Promise.all([startFakeTempo(), startFakeTempo()]);
  stack = await startRunStack({
    ROOKERY_TEMPO_URL: tempo.url,
    ROOKERY_TEMPO_OTLP_URL: tempo.url,
    ROOKERY_TEMPO_HEADERS: 'X-Scope-OrgID=studio',
    ROOKERY_OTLP_URL: `${receiver.url}/v1/traces`,
    ROOKERY_OTLP_HEADERS: 'Authorization=Basic%20abc==, X-Scope-OrgID=stu%64io',
    ROOKERY_METRICS_TOKEN: METRICS_TOKEN,
  });
});
afterAll(async () => {
  await stack.stop();
  tempo.stop();
  receiver.stop();
});

const list = async (person, filter = {}) =>
  (
    await person.query(
      `query ($filter: TraceFilter) { traces(filter: $filter) { nodes { ${ROW} } } }`,
      { filter },
    )
  ).traces.nodes;
const ids = async (person, filter?) => (await list(person, filter)).map(({ id }) => id);
const open = async (person, id) =>
  (await person.query(`query ($id: ID!) { trace(id: $id) { ${DETAIL} } }`, { id })).trace;
const search = async (person, query) =>
  (await person.query('query ($query: String!) { searchTraces(query: $query) { id } }', { query }))
    .searchTraces;
const dashboard = async (person, by) =>
  (await person.query(`{ traceDashboard(by: ${by}) { key count failures p50Ms p99Ms ${USAGE} } }`))
    .traceDashboard;
const named = ({ spans }, name) => spans.filter((span) => span.name.startsWith(name));
const expectListed = (person, rows) =>
  eventually(async () => expect(await list(person)).toMatchObject(rows));

/** Gives the trace once its run's turns have all arrived. */
const openEnded = (person, id, turns = 1) =>
  eventually(async () => {
    const found = await open(person, id);
    expect(named(found, 'invoke_agent').filter((span) => !span.open)).toHaveLength(turns);
    expect(found.spans.filter((span) => span.open)).toEqual([]);
    return found;
  });

describe('runs', () => {
  it('traces waits and retries, and counts each moment once', async () => {
    const { owner, fake, chat, project } = await openStudio();
    fake.script(fail(503), callTool('project_delete', { id: project.id }), say('Gone.'));
    const { id, pendingApprovals } = await chat.ask('Delete it');
    await eventually(async () =>
      expect(named(await open(owner, id), 'wait person')).toMatchObject([{ open: true }]),
    );
    await owner.mutate('decideApproval', { id: pendingApprovals[0].id, approve: true });
    await chat.ended(id);

    const found = await openEnded(owner, id, 2);
    expect(
      named(found, 'wait')
        .map(({ name }) => name.slice(5))
        .toSorted(),
    ).toEqual(['person', 'queue', 'queue', 'retry']);
    expect(named(found, 'chat').map(({ failed }) => failed)).toEqual([true, false, false]);
    const wholeMs = Math.max(...found.spans.map((span) => span.offsetMs + span.durationMs));
    expect(Object.values(found.timeSplit).reduce((sum, ms) => sum + ms)).toBeCloseTo(wholeMs, 0);
    expect(Math.min(...Object.values(found.timeSplit))).toBeGreaterThan(0);
    await eventually(async () => {
      expect(await dashboard(owner, 'TOOL')).toMatchObject([
        { key: 'project_delete', count: 1, failures: 0 },
      ]);
      expect(await dashboard(owner, 'MODEL')).toMatchObject([
        { key: 'fake-1', count: 3, failures: 1, usage: found.trace.usage },
      ]);
    });
  });

  it('shows a run while it works, and its resume on another worker', async () => {
    const { owner, fake, chat } = await openStudio();
    const signals = owner.subscribe('subscription { tracesChanged }');
    await eventually(() => expect(signals.events).toHaveLength(1));
    const held = heldStream(['Half']);
    fake.script(say(held.chunks), say('Whole.'));
    const id = await chat.send('Think');
    await expectListed(owner, [{ id, status: 'RUNNING', durationMs: null }]);
    await eventually(async () =>
      expect(named(await open(owner, id), 'chat')).toMatchObject([{ open: true, runId: id }]),
    );
    await eventually(() => expect(signals.events.length).toBeGreaterThan(1));

    await stack.stopService(agentLoop);
    held.release();
    await stack.start(agentLoop);
    await openEnded(owner, id, 2);
    await expectListed(owner, [{ id, status: 'DONE' }]);
    await signals.close();
  });

  it('holds the runs that a run started, and shows each only to its readers', async () => {
    const { owner, fake, chat, project } = await openStudio();
    const member = await stack.invite(owner);
    const helper = await owner.mutate('createAgent', { handle: 'writer', instructions: '' });
    const card = { projectId: project.id, title: 'Draft', assigneeId: helper.id };
    fake.respond(({ messages }) =>
      messages.at(-1).text?.includes('Hand it on') ? callTool('card_create', card) : say('Done.'),
    );
    const { id } = await chat.ask('Hand it on');

    const parent = await openEnded(owner, id, 2);
    const [send] = named(parent, 'send');
    expect(send.parentId).toBe(named(parent, 'execute_tool')[0].id);
    await eventually(async () =>
      expect(await ids(member, { channel: 'card' })).toEqual([send.runId]),
    );
    expect(new Set((await open(member, send.runId)).spans.map((span) => span.runId))).toEqual(
      new Set([send.runId]),
    );
    await expectRefusal(open(member, id), 'NOT_FOUND');
  });

  it('filters, pages, groups and sums', async () => {
    const { owner, fake, chat, card, chatWith } = await openStudio();
    const other = await chatWith({});
    fake.respond(({ messages }) => {
      const text = messages.at(-1).text ?? '';
      if (text.includes('Fail')) return fail(401);
      return text.includes('Add') ? callTools([card('A'), card('B')]) : say('Done.');
    });
    const made = (await other.ask('Add two')).id;
    const failed = (await other.ask('Fail')).id;
    const plain = (await chat.ask('Hello')).id;
    await expectListed(owner, [
      { id: plain, status: 'DONE' },
      { id: failed, status: 'FAILED' },
      { id: made, tools: ['card_create'] },
    ]);

    const { createdAt } = await chat.run(plain, 'createdAt');
    for (const [filter, expected] of [
      [{ agent: other.agentId }, [failed, made]],
      [{ tool: 'card_create', model: 'fake-1', channel: 'api', userId: owner.id }, [made]],
      [{ status: 'FAILED' }, [failed]],
      [{ from: createdAt }, [plain]],
      [{ to: createdAt, conversationId: other.id }, [failed, made]],
      [{ minCostUsd: 100 }, []],
      [{ minDurationMs: 1e7 }, []],
    ]) {
      expect(await ids(owner, filter)).toEqual(expected);
    }
    const pageOf = async (field, fields, after?) =>
      (
        await owner.query(
          `query ($after: String) { page: ${field}(first: 1, after: $after) { totalCount nodes { ${fields} } pageInfo { endCursor } } }`,
          { after },
        )
      ).page;
    const second = async (field, fields) =>
      pageOf(field, fields, (await pageOf(field, fields)).pageInfo.endCursor);
    expect(await second('traces', 'id')).toMatchObject({ totalCount: 3, nodes: [{ id: failed }] });
    expect(await second('traceGroups', 'title runs failures latest { id }')).toMatchObject({
      totalCount: 2,
      nodes: [{ title: 'Work', runs: 2, failures: 1, latest: { id: failed } }],
    });
    expect(await dashboard(owner, 'AGENT')).toMatchObject([
      { key: other.agentId, count: 2, failures: 1 },
      { count: 1 },
    ]);
    expect(await dashboard(owner, 'TOOL')).toMatchObject([{ key: 'card_create', count: 2 }]);
    expect(
      (await owner.query('{ traceChoices { tools models agents { name } } }')).traceChoices,
    ).toMatchObject({ tools: ['card_create'], models: ['fake-1'], agents: { length: 2 } });
  });

  it('gives admins only timings of a private run, and erases it with its conversation', async () => {
    const { owner, fake, card } = await openStudio();
    const [asker, member, stranger] = await Promise.all([
      stack.invite(owner),
      stack.invite(owner),
      stack.newTeam(),
    ]);
    const chat = new Chat(asker);
    fake.script(callTools([card('Secret'), { name: 'secret_tool', input: {} }]), say('Secret.'));
    const { id } = await chat.ask('Secret plan');
    await expectListed(owner, [
      { id, status: 'DONE', timingsOnly: true, run: null, roundCount: 2 },
    ]);

    const seen = await openEnded(owner, id);
    expect(named(seen, 'execute_tool card_create')).toMatchObject([{ kind: 'TOOL' }]);
    expect(seen.spans.flatMap((span) => Object.keys(span.attributes))).toEqual([]);
    const groups = await owner.query('{ traceGroups { nodes { title } } }');
    expect(JSON.stringify([seen, groups, await list(owner)])).not.toMatch(/secret/i);
    for (const person of [member, stranger]) {
      expect([await list(person), await dashboard(person, 'ALL')]).toEqual([[], []]);
      await expectRefusal(open(person, id), 'NOT_FOUND');
    }

    const [{ trace_id: traceId }] = await stack.sql(
      'SELECT trace_id FROM loopscope.summaries WHERE id = $1',
      [id],
    );
    await asker.query('mutation ($id: ID!) { deleteConversation(id: $id) }', { id: chat.id });
    await expectListed(owner, []);
    expect(
      await stack.sql('SELECT FROM loopscope.span_packs WHERE trace_id = $1', [traceId]),
    ).toEqual([]);
  });

  it('changes only the readers of runs past retention when someone leaves', async () => {
    const { owner, fake } = await openStudio();
    const member = await stack.invite(owner);
    const group = await owner.mutate('createConversation', { title: 'Us', userIds: [member.id] });
    const chat = new Chat(owner, group.id);
    fake.script(callTool('project_list'), say('One.'));
    const listed = await chat.ask('@assistant go');
    await openEnded(owner, listed.id);
    await expectListed(member, [{ status: 'DONE', tools: ['project_list'] }]);
    await stack.sql(
      `UPDATE agent_loop.runs SET ended_at = now() - interval '40 days' WHERE conversation_id = $1`,
      [group.id],
    );
    await stack.sql(
      `DELETE FROM loopscope.span_packs WHERE trace_id IN (
         SELECT trace_id FROM loopscope.summaries WHERE conversation_id = $1)`,
      [group.id],
    );

    await member.query('mutation ($id: ID!) { deleteConversation(id: $id) }', { id: group.id });

    await expectListed(member, []);
    expect(await list(owner)).toMatchObject([{ id: listed.id, tools: ['project_list'] }]);
  });

  it('catches up after being down, with late, repeated and malformed spans', async () => {
    const { owner, fake, chat } = await openStudio();
    await stack.stopService(loopscope);
    fake.script(say('Hello.'));
    const { id, status } = await chat.ask('Hi');
    await stack.start(loopscope);
    expect(status).toBe('DONE');
    await expectListed(owner, [{ id, status: 'DONE' }]);

    const [{ traceparent }] = await stack.sql(
      'SELECT traceparent FROM agent_loop.runs WHERE id = $1',
      [id],
    );
    const attributes = {
      'rookery.run.id': id,
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': 'tardy',
    };
    const late = {
      traceId: traceparent.split('-')[1],
      id: hexId(8),
      parentId: hexId(8),
      name: 'late \0 \uD83D',
      startMs: Date.now(),
      durationMs: 2,
      failed: false,
      attributes,
    };
    for (const spans of [
      [late, 'no span', { ...late, id: 'zz' }],
      [late],
      [late],
      [{ ...late, open: true }],
    ]) {
      await stack.bus.streams.publish(spansEnded, 'tools', { service: 'tools', spans });
    }
    await expectListed(owner, [{ tools: ['tardy'] }]);
    expect(named(await openEnded(owner, id), 'late')).toMatchObject([
      { name: late.name, durationMs: 2 },
    ]);
  });
});

describe('the collector', () => {
  it.each([
    ['proto', 'none'],
    ['proto', 'gzip'],
    ['http', 'gzip'],
  ])('lists the trace of the stock %s exporter, with compression %s', async (kind, compression) => {
    const { OTLPTraceExporter: Exporter } = await import(
      `@opentelemetry/exporter-trace-otlp-${kind}`
    );
    const owner = await stack.newTeam();
    const { url, authorization } = await newSender(owner);
    const exporter = new Exporter({ url, compression, headers: { authorization } });
    const provider = new TracerProvider({ spanProcessors: [new BatchSpanProcessor({ exporter })] });
    const tracer = provider.getTracer('test');
    const root = tracer.startSpan('Answer a ticket', {
      attributes: { 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.agent.name': '客服' },
    });
    const attributes = {
      'gen_ai.request.model': 'm1',
      'gen_ai.usage.input_tokens': 120,
      zero: 0,
      off: false,
      heat: 0.5,
      list: ['a', 'b'],
    };
    const request = tracer.startSpan(
      'chat m1',
      { attributes },
      traceApi.setSpan(context.active(), root),
    );
    request.setStatus({ code: SpanStatusCode.ERROR, message: 'Overloaded' }).end();
    root.end();
    await provider.shutdown();

    const rows = await list(owner);
    expect(rows).toMatchObject([
      {
        outside: true,
        name: 'Answer a ticket',
        agentName: '客服',
        status: 'DONE',
        models: ['m1'],
        usage: { inputTokens: 120 },
      },
    ]);
    expect(named(await open(owner, rows[0].id), 'chat')).toMatchObject([
      {
        parentId: root.spanContext().spanId,
        kind: 'MODEL',
        failed: true,
        attributes: { ...attributes, 'error.message': 'Overloaded' },
      },
    ]);
  });

  it('keeps the good spans of a request, and cuts oversized ones', async () => {
    const owner = await stack.newTeam();
    const sender = await newSender(owner);
    const [traceId, spanId] = [hexId(16), hexId(8)];
    const child = otlpSpan({
      traceId,
      parentSpanId: spanId,
      name: 'child',
      attributes: { prompt: '字'.repeat(1e6), 'rookery.run.id': 'x' },
    });
    const reply = await sender.send([child, child, otlpSpan({ traceId: '0'.repeat(32) }), 7]);
    expect((await reply.json()).partialSuccess.rejectedSpans).toBe('2');
    const [{ id, status }] = await list(owner);
    expect(status).toBe('RUNNING');

    await sender.send([otlpSpan({ traceId: traceId.toUpperCase(), spanId, name: 'root\0' })]);
    const found = await open(owner, id);
    expect(found).toMatchObject({
      trace: { status: 'DONE', name: 'root\uFFFD' },
      spans: [{ runId: null }, { runId: null }],
    });
    expect(named(found, 'child')[0].attributes.prompt).toMatch(/^字{8192}… \[cut\]$/);
  });

  it('stores a request of many traces in steps, each trace once', async () => {
    const owner = await stack.newTeam();
    const sender = await newSender(owner);
    const spans = Array.from({ length: 1001 }, () => otlpSpan({ traceId: hexId(16) }));
    expect((await sender.send(spans)).status).toBe(200);
    const steps = await stack.sql(
      'SELECT count(*)::int FROM loopscope.summaries WHERE team_id = $1 GROUP BY read_ms ORDER BY read_ms',
      [owner.teamId],
    );
    expect(steps.map(({ count }) => count)).toEqual([500, 500, 1]);
  });

  it('refuses what is not OTLP, too large, or not authenticated', async () => {
    const owner = await stack.newTeam();
    const sender = await newSender(owner);
    const good = otlpRequest([otlpSpan({ traceId: hexId(16) })]);
    const gzip = { 'content-encoding': 'gzip' };
    const attributes = Array.from({ length: 1e6 }, () => ({}));
    const hollow = { resourceSpans: [{ resource: { attributes } }] };
    for (const [body, headers, status] of [
      ['{"resourceSpans":', {}, 400],
      [good, { 'content-type': 'application/x-protobuf' }, 400],
      [good, { 'content-type': 'text/plain' }, 400],
      [good, gzip, 400],
      [gzipSync(Buffer.alloc(9 * 2 ** 20)), gzip, 413],
      [await encode('Request', hollow), { 'content-type': 'application/x-protobuf' }, 413],
      [JSON.stringify(hollow), {}, 413],
      [good, { authorization: '' }, 401],
      [good, { authorization: `Bearer ${owner.token}` }, 401],
    ]) {
      expect((await sender.post(body, headers)).status).toBe(status);
    }
    await owner.query('mutation ($id: ID!) { revokeCollectorToken(id: $id) }', { id: sender.id });
    expect((await sender.post(good)).status).toBe(401);
    expect(await list(owner)).toEqual([]);
  });

  it("keeps each sender's traces apart, and ends a token when its maker leaves", async () => {
    const owner = await stack.newTeam();
    const [maker, member, viewer] = await Promise.all([
      stack.invite(owner),
      stack.invite(owner),
      stack.invite(owner, 'VIEWER'),
    ]);
    const [own, shared] = [await newSender(maker), await newSender(maker, { shared: true })];
    const traceId = hexId(16);
    await own.send([otlpSpan({ traceId, name: 'Secret', attributes: { prompt: 'Secret' } })]);
    await shared.send([otlpSpan({ traceId, name: 'Open' })]);

    expect(await list(member)).toMatchObject([{ name: 'Open' }]);
    const hidden = (await list(owner)).find((row) => row.timingsOnly);
    expect(JSON.stringify(await open(owner, hidden.id))).not.toMatch(/secret/i);
    await expectRefusal(open(member, hidden.id), 'NOT_FOUND');
    await expectRefusal(newSender(viewer), 'FORBIDDEN');
    await expectRefusal(
      member.query('mutation ($id: ID!) { revokeCollectorToken(id: $id) }', { id: own.id }),
      'NOT_FOUND',
    );
    const demoted = await newSender(member);
    await owner.query(`mutation { setMemberRole(userId: "${member.id}", role: VIEWER) { role } }`);
    expect((await demoted.send([])).status).toBe(401);
    await owner.query('mutation ($id: ID!) { removeMember(userId: $id) }', { id: maker.id });
    expect((await own.send([])).status).toBe(401);
  });
});

it('sends spans to Tempo once it is back, and reads and searches them past retention', async () => {
  const { owner, fake, chat } = await openStudio();
  const member = await stack.invite(owner);
  tempo.down = true;
  fake.script(say('Hello.'));
  const { id } = await chat.ask('Hi');
  await eventually(() => expect(tempo.refusals).toBeGreaterThan(0));
  await expectRefusal(search(owner, '{}'), 'UNAVAILABLE');
  await eventually(() => expect(JSON.stringify(receiver.received)).toContain(id));
  tempo.down = false;
  const local = await openEnded(owner, id);
  // A batch that is on its way when LoopScope stops is only delivered again half a minute later.
  await eventually(() => {
    const sent = tempo.received.map(({ span }) =>
      Buffer.from(span.spanId, 'base64').toString('hex'),
    );
    expect(sent).toEqual(expect.arrayContaining(local.spans.map((span) => span.id)));
  });

  await stack.sql(
    `UPDATE agent_loop.runs SET created_at = now() - interval '8 days' WHERE id = $1`,
    [id],
  );
  await stack.sql(`UPDATE loopscope.span_packs SET received_at = now() - interval '8 days'`);
  await stack.stopService(loopscope);
  await stack.start(loopscope, { ROOKERY_TRACE_DAYS: '7' });
  await eventually(async () => {
    const kept = await open(owner, id);
    expect(kept.source).toBe('TEMPO');
    for (const { id: spanId, parentId, name, service, attributes } of local.spans) {
      expect(kept.spans.find((span) => span.id === spanId)).toMatchObject({
        parentId,
        name,
        service,
        attributes,
      });
    }
  });
  expect(await search(owner, '{ status = ok }')).toEqual([{ id }]);
  expect(tempo.queries.at(-1)).toBe(
    `({ status = ok }) && ({ span.rookery.team.id = "${owner.teamId}" })`,
  );
  expect(await search(member, '{}')).toEqual([]);
  await expectRefusal(search(owner, '{'), 'INVALID');
});

it("serves every service's metrics, only for the token", async () => {
  const read = (path, token = METRICS_TOKEN) =>
    fetch(stack.url + path, { headers: { authorization: `Bearer ${token}` } });
  const owner = await stack.newTeam();
  expect((await read('/metrics', owner.token)).status).toBe(401);
  await eventually(async () => {
    const text = await (await read('/metrics')).text();
    for (const name of ['gateway', 'workspace', 'tools', 'agent-loop', 'loopscope']) {
      expect(text).toMatch(new RegExp(`^rookery_up{.*service="${name}".*} 1$`, 'm'));
    }
    expect(text).toMatch(/^rookery_request_seconds_count{.*name="\/graphql".*} \d+$/m);
    expect(text).not.toContain(owner.teamId);
  });
  expect(await (await read('/metrics/tools')).text()).not.toContain('service="gateway"');
});
