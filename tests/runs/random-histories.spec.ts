import * as fc from 'fast-check';
import {
  callTools,
  cutOffCall,
  dieAfter,
  emptyAnswer,
  extendsRequest,
  fail,
  overflow,
  say,
} from '#libs/fake-model';
import { answer, eventually } from '#libs/testing';
import { runQueued } from '../../services/agent-loop/src/log/run-signals.ts';
import { byId } from '../boards/board.ts';
import { ofType, probeRead, startRunStack, useStudios } from './studio.ts';

let stack;
beforeAll(async () => (stack = await startRunStack()));
afterAll(() => stack.stop());
const { openStudio } = useStudios(() => stack);

const interruption = fc.constantFrom('none', 'none', 'none', 'cancel', 'steer', 'crash');
const move = fc.record({
  reply: fc.constantFrom(
    'calls',
    'calls',
    'calls',
    'answer',
    'empty',
    'cutOff',
    'die',
    'busy',
    'refuse',
    'overflow',
    'ask',
  ),
  cards: fc.nat(3),
  beforeReply: interruption,
  duringCall: interruption,
});
const provider = fc.constantFrom('deepseek', 'anthropic', 'openai-responses', 'gemini');

/** To the log, a worker that loses its lease at any instant is the same as one that dies there. */
async function crash(runId) {
  await stack.sql(
    `UPDATE agent_loop.runs SET fence = fence + 1, due_at = now() WHERE id = $1 AND status = 'RUNNING'`,
    [runId],
  );
  await stack.bus.streams.publish(runQueued, 'queued', { runId });
}

async function play(wire, moves) {
  const { owner, fake, chat, card, cardTitles } = await openStudio({
    provider: wire,
    fake: { requireReasoning: true },
  });
  const left = [...moves];
  const runIds = new Set();
  const sent = [];
  const interruptions = [];
  let latest;
  const send = () => {
    sent.push(`Message ${sent.length}.`);
    latest = chat.send(sent.at(-1)).then((id) => (runIds.add(id), id));
    return latest;
  };
  const interrupt = (kind) => {
    const acts = {
      none: () => {},
      steer: send,
      crash,
      cancel: (id) => byId(owner, 'cancelRun', id),
    };
    interruptions.push(latest.then(acts[kind]));
    return interruptions.at(-1);
  };
  const probe = await answer(stack, probeRead, async ({ input }) => {
    const [number, kind] = input.note.split(' ');
    const isFirstTry = probe.calls.filter((call) => call.input.note === input.note).length === 1;
    if (isFirstTry) await interrupt(kind);
    return `Result ${number} `.repeat(100);
  });
  fake.respond(async ({ tools }) => {
    if (tools.length === 0) return say('Summary');
    const next = left.shift();
    if (!next) return say('The end');
    const number = left.length;
    await interrupt(next.beforeReply);
    const cards = Array.from({ length: next.cards }, (_, index) => card(`Card ${number}.${index}`));
    const probing = { name: 'probe_read', input: { note: `${number} ${next.duringCall}` } };
    const reasoning = { reasoning: `Thought ${number}` };
    return {
      calls: callTools([...cards, probing], reasoning),
      ask: callTools(
        [{ name: 'person_ask', input: { question: `${number}?` } }, ...cards],
        reasoning,
      ),
      answer: say(`Answer ${number}`, reasoning),
      empty: emptyAnswer(),
      cutOff: { ...cutOffCall('card_create', `{"title":"${number}`), ...reasoning },
      die: dieAfter(say('Half')),
      busy: fail(429, { retryAfter: 0 }),
      refuse: fail(400),
      overflow: overflow(),
    }[next.reply];
  });

  let last;
  do {
    await send();
    last = await eventually(async () => {
      const seen = interruptions.length;
      await Promise.all(interruptions);
      const run = await chat.settled(await latest);
      expect(interruptions).toHaveLength(seen);
      return run;
    });
  } while (left.length > 0 || last.answer !== 'The end');
  probe.stop();
  const runs = await Promise.all([...runIds].map((id) => chat.ended(id)));
  return { fake, runs, sent, texts: await chat.texts(), titles: await cardTitles() };
}

it('keeps a valid history and an intact prefix through random turns, cancels, steers, compactions and crashes', async () => {
  await fc.assert(
    fc.property(provider, fc.array(move, { minLength: 4, maxLength: 10 }), async (wire, moves) => {
      const { fake, runs, sent, texts, titles } = await play(wire, moves);

      expect(fake.refusals).toEqual([]);
      const breaks = fake.requests.slice(1).filter((request, index) => {
        const before = fake.requests[index];
        return (
          request.tools.length > 0 && before.tools.length > 0 && !extendsRequest(before, request)
        );
      });
      expect(breaks).toEqual([]);
      for (const { events } of runs) {
        expect(ofType(events, 'ToolFinished')).toHaveLength(ofType(events, 'ToolCalled').length);
      }
      expect(texts).toEqual(expect.arrayContaining(sent));
      expect(new Set(titles).size).toBe(titles.length);
      expect(runs.flatMap(({ changes }) => changes)).toHaveLength(titles.length);
    }),
    {
      seed: Number(process.env.SEED ?? 20270102),
      numRuns: Number(process.env.RUNS ?? 15),
      endOnFailure: true,
    },
  );
}, 600_000);
