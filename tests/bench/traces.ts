import { strictEqual } from 'node:assert';
import { randomBytes } from 'node:crypto';
import { chromium } from '@playwright/test';
import { step } from '#libs/programs';
import { writeSpans } from '../../dist/services/loopscope/src/otlp/write-spans.js';
import { eventually } from '../../libs/testing/src/eventually.ts';
import config from '../browser/playwright.config.ts';
import { newSender } from '../loopscope/outside.ts';
import { atOnce, figure, inTurn, median, printTable, timeMs } from './figures.ts';
import { startInstallation } from './installation.ts';
import { sql } from './machine.ts';
import { startChild } from './rounds/child.ts';
import { rookeryContestant } from './rounds/contestants.ts';
import { runPass } from './rounds/pass.ts';
import { framesDuring, openPage, shownAt } from './screens.ts';

const STORED_SPANS = 1_000_000;
const TRACE_SPANS = 40;
const REQUEST_SPANS = 1000;
const SENDERS = 4;
const LONG_TRACE_SPANS = 5000;
const PROTOBUF = { 'content-type': 'application/x-protobuf' };

const USAGE = 'usage { inputTokens cachedTokens outputTokens costUsd }';
const ROW = `id name status agentName channel models roundCount startedAt durationMs user { name } run { prompt } ${USAGE}`;
const DETAIL = `trace { ${ROW} } timeSplit { modelMs }
  spans { id parentId name service kind offsetMs durationMs failed open runId round call attributes }`;

/** An agent's span, and under it model requests and tool calls in turn. */
function agentTrace(size) {
  const [traceId, rootId] = [randomBytes(16).toString('hex'), randomBytes(8).toString('hex')];
  const startMs = Date.now() - 10 * size;
  const shared = { traceId, service: 'bot', spanKind: 1, failed: false };
  const steps = Array.from({ length: size - 1 }, (_, at) => ({
    ...shared,
    id: randomBytes(8).toString('hex'),
    parentId: rootId,
    name: at % 2 ? `execute_tool tool_${at % 7}` : 'chat model-1',
    startMs: startMs + 10 * at,
    durationMs: 9 * Math.random(),
    attributes:
      at % 2
        ? { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': `tool_${at % 7}` }
        : {
            'gen_ai.operation.name': 'chat',
            'gen_ai.request.model': 'model-1',
            'gen_ai.usage.input_tokens': 900 + at,
            'gen_ai.usage.output_tokens': at,
          },
  }));
  const attributes = { 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.conversation.id': traceId };
  return [
    ...steps,
    {
      ...shared,
      id: rootId,
      parentId: null,
      name: 'invoke_agent bot',
      startMs,
      durationMs: 10 * size,
      attributes,
    },
  ];
}

/** Gives a maker of requests that differ only in their ids and times, so that sending costs little. */
async function requestMaker() {
  const spans = Array.from({ length: REQUEST_SPANS / TRACE_SPANS }, () =>
    agentTrace(TRACE_SPANS),
  ).flat();
  const template = Buffer.from(await writeSpans(spans));
  let at = 0;
  const next = (sought, encoding?) => (at = template.indexOf(sought, at + 1, encoding));
  const places = spans.map(({ traceId, startMs, parentId }) => ({
    trace: next(traceId, 'hex'),
    start: next(new Uint8Array(BigUint64Array.of(BigInt(startMs) * 1_000_000n).buffer)),
    conversation: parentId ? null : next(traceId),
  }));
  return (number) => {
    const request = Buffer.from(template);
    const earlierNs = BigInt(number) * 60_000_000_000n;
    for (const { trace, start, conversation } of places) {
      request.writeUInt32BE(number, trace);
      // The end follows the start, after one byte that names its field.
      for (const time of [start, start + 9]) {
        request.writeBigUInt64LE(request.readBigUInt64LE(time) - earlierNs, time);
      }
      if (conversation)
        request.write(String(Math.floor(number / 5)).padStart(8, '0'), conversation);
    }
    return request;
  };
}

async function startRunner(installation, model) {
  const owner = await installation.newTeam();
  const contestant = await rookeryContestant(installation, owner, model);
  const track = { owner, model, databaseUrl: installation.databaseUrl };
  return {
    owner,
    pass: (runs, together = 1) =>
      runPass(track, contestant, { runs, together, earlierMessages: 0 }),
  };
}

const startModel = (started) =>
  startChild(started, new URL('rounds/model-process.ts', import.meta.url));

async function store(installation, started) {
  const { owner, pass } = await startRunner(installation, await startModel(started));
  const [sender, makeRequest] = [await newSender(owner), await requestMaker()];
  const intakeMs = await timeMs(() =>
    atOnce(SENDERS, (lane) =>
      inTurn(STORED_SPANS / REQUEST_SPANS / SENDERS, async (turn) => {
        const reply = await sender.post(makeRequest(turn * SENDERS + lane), PROTOBUF);
        strictEqual(`${reply.status} ${await reply.text()}`, '200 ');
      }),
    ),
  );
  await pass(50, 5);
  const list = (filter = '{}') =>
    owner.query(`{ traces(filter: ${filter}) { totalCount nodes { ${ROW} } } }`);
  const { traces } = await eventually(async () => {
    const found = await list();
    strictEqual(found.traces.totalCount, STORED_SPANS / TRACE_SPANS + 50);
    return found;
  });
  const reads = {
    'The list': () => list(),
    'The list, by a rare tool': () => list('{ tool: "card_create" }'),
    'The conversations': () =>
      owner.query(`{ traceGroups { nodes { title runs latest { ${ROW} } } } }`),
    'A run of ten Rounds': () => owner.read('trace', traces.nodes[0].id, DETAIL),
    'The dashboard by tool': () => owner.query('{ traceDashboard(by: TOOL) { key p95Ms } }'),
  };
  const figures = { 'Intake, spans a second': figure((1000 * STORED_SPANS) / intakeMs) };
  for (const [name, read] of Object.entries(reads)) {
    figures[`${name}, ms`] = figure(median(await inTurn(7, () => timeMs(read))));
  }
  return figures;
}

async function scroll(installation, started) {
  const owner = await installation.newTeam();
  await (await newSender(owner)).post(await writeSpans(agentTrace(LONG_TRACE_SPANS)), PROTOBUF);
  const [{ id }] = (await owner.query('{ traces { nodes { id } } }')).traces.nodes;
  const browser = started.adopt(await chromium.launch(config.use.launchOptions), (each) =>
    each.close(),
  );
  const page = await openPage(browser, owner);
  const loads = await inTurn(5, async () => {
    await page.goto('about:blank');
    const startedMs = Date.now();
    await page.goto(`${owner.url}/loopscope/${id}`, { waitUntil: 'commit' });
    return (await shownAt(page, '[role=treeitem]')) - startedMs;
  });
  // An ended trace is read again for its first seconds, in case spans are late.
  await page.waitForTimeout(5000);
  const frames = await framesDuring(page, () =>
    page.getByRole('tree').evaluate(async (tree) => {
      for (let frame = 0; frame < 240; frame++) {
        tree.scrollTop += 100;
        await new Promise(requestAnimationFrame);
      }
    }),
  );
  await page.context().close();
  return {
    'A page of 5,000 spans loads, ms': figure(median(loads)),
    'It scrolls, frames a second': frames.perSecond,
    'Late frames': frames.late,
  };
}

/** Two fresh installations work at the same moments, so that the machine's own swings weigh on both. */
async function cpu(_, started) {
  const [on, off] = await inTurn(2, async (at) => {
    const settings = { ROOKERY_ALLOW_HOSTS: '127.0.0.1', ROOKERY_TRACING: at === 0 ? 'on' : 'off' };
    const installation = await startInstallation(started, settings);
    const runner = await startRunner(installation, await startModel(started));
    await runner.pass(100, 5);
    return { ...installation, ...runner };
  });
  const passes = await inTurn(5, () =>
    Promise.all([on, off].map(async ({ pass }) => (await pass(30)).cpuMs)),
  );
  const [{ bytes }] = await sql(
    on.databaseUrl,
    `SELECT (pg_total_relation_size('loopscope.span_packs') + pg_total_relation_size('loopscope.summaries'))
       / count(*) AS bytes FROM loopscope.summaries`,
  );
  return {
    'CPU per run with tracing, ms': figure(median(passes.map(([traced]) => traced)), 1),
    'And without, ms': figure(median(passes.map(([, plain]) => plain)), 1),
    "Tracing's share, %": figure(
      median(passes.map(([traced, plain]) => 100 * (1 - plain / traced))),
      1,
    ),
    'Stored per run, bytes': figure(Number(bytes)),
  };
}

export const traces = {
  parts: { store, scroll, cpu },
  async run(installation, started, parts) {
    for (const part of parts) {
      const figures = await step(`Timing traces: ${part.name}`, () => part(installation, started));
      printTable(
        `traces: ${part.name}`,
        Object.entries(figures).map(([Measure, Figure]) => ({ Measure, Figure })),
      );
    }
  },
};
