import * as fc from 'fast-check';
import { spanKeys } from '#libs/contracts';
import { pack, unpack } from '../spans/packing.ts';
import { inOrder } from '../spans/span-store.ts';
import { partOf, withOpenEnds } from './run-spans.ts';
import { splitTime } from './time-split.ts';

const spanId = fc.integer({ min: 1, max: 12 }).map((number) => String(number).padStart(16, '0'));
const anySpan = fc.record(
  {
    id: spanId,
    parentId: fc.option(spanId),
    service: fc.constant('tools'),
    name: fc.string({ unit: 'binary' }),
    startMs: fc.integer({ min: 1.8e12, max: 1.8e12 + 100 }),
    durationMs: fc.nat(50),
    failed: fc.boolean(),
    open: fc.constant(false),
    attributes: fc.constantFrom(
      {},
      { 'gen_ai.request.model': 'm' },
      { [spanKeys.wait]: 'person' },
      { [spanKeys.runId]: 'a' },
      { [spanKeys.runId]: 'b' },
    ),
  },
  { noNullPrototype: true },
);
const anyTrace = fc.uniqueArray(anySpan, { minLength: 1, selector: ({ id }) => id });
const holds = (check) => fc.assert(fc.property(anyTrace, check), { seed: 8 });

it('gives back each packed span once, whatever was repeated or announced', () =>
  holds((spans) => {
    const announced = spans.map((span) => ({ ...span, open: true }));
    const batches = [announced, spans.toReversed(), spans.slice(1), announced];
    expect(inOrder(batches.flatMap((batch) => unpack(pack(batch).packed)))).toEqual(inOrder(spans));
  }));

it("splits all of a trace's time, and no more", () =>
  holds((spans) => {
    const wholeMs =
      Math.max(...spans.map((span) => span.startMs + span.durationMs)) -
      Math.min(...spans.map((span) => span.startMs));
    expect(Object.values(splitTime(spans)).reduce((sum, ms) => sum + ms)).toBe(wholeMs);
  }));

it("keeps a run's own spans, even among orphans and cycles", () =>
  holds((spans) => {
    const own = spans.filter((span) => span.attributes[spanKeys.runId] === 'a');
    expect(partOf('a', spans)).toEqual(
      expect.arrayContaining(own.map((span) => ({ ...span, runId: 'a' }))),
    );
  }));

it("ends a dead worker's open span where the takeover begins", () => {
  const run = {
    id: 'a',
    status: 'RUNNING',
    createdAt: new Date(0).toISOString(),
    endedAt: null,
    waitingSince: null,
  };
  const turn = { runId: 'a', open: true, durationMs: 0, attributes: {} };
  const takeover = {
    runId: 'a',
    startMs: 400,
    durationMs: 600.4,
    attributes: { [spanKeys.wait]: 'takeover' },
  };
  const spans = withOpenEnds(
    run,
    [{ ...turn, startMs: 100 }, takeover, { ...turn, startMs: 1000 }],
    5000,
  );
  expect(spans.map((span) => span.durationMs)).toEqual([300, 600.4, 4000]);
});

it('ends the open span of a gateway that died no later than its run', () => {
  const [createdAt, endedAt] = [0, 900].map((ms) => new Date(ms).toISOString());
  const run = { id: 'a', status: 'DONE', createdAt, endedAt, waitingSince: null };
  const request = { runId: null, open: true, startMs: 0, durationMs: 0, attributes: {} };
  expect(withOpenEnds(run, [request], 1e9)).toMatchObject([{ durationMs: 900 }]);
});

it("ends a started run's open span when that run ended", () => {
  const [createdAt, endedAt, stoppedAt] = [0, 900, 2000].map((ms) => new Date(ms).toISOString());
  const run = { id: 'a', status: 'DONE', createdAt, endedAt, waitingSince: null };
  const started = [
    { id: 'stopped', endedAt: stoppedAt },
    { id: 'running', endedAt: null },
  ];
  const spans = ['stopped', 'running', 'erased'].map((runId) => ({
    runId,
    open: true,
    startMs: 0,
    attributes: {},
  }));
  const closed = withOpenEnds(run, spans, 1e9, started);
  expect(closed.map((span) => span.durationMs)).toEqual([2000, 1e9, 900]);
});
