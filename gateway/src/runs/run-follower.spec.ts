import * as fc from 'fast-check';
import { RunFollower } from './run-follower.ts';

const piece = (offset, text) => ({ offset, text });
const chunks = fc.array(fc.string({ minLength: 1, maxLength: 4 }), { maxLength: 5 });

/** Every frame of a run, each with the log and the draft as they stood when it was sent. */
function play(attempts) {
  const steps = [];
  const moments = [];
  const log = (step) => {
    steps.push(step);
    const frame = { kind: 'logged', from: steps.length - 1, steps: [step] };
    moments.push({ frame, steps: [...steps], draft: null });
  };
  log({ events: [{ type: 'StatusChanged', status: 'RUNNING' }] });
  let round = 1;
  for (const { pieces, breaks } of attempts) {
    let text = '';
    for (const next of pieces) {
      const draft = { kind: 'draft', step: steps.length, round, reasoning: piece(0, '') };
      const frame = { ...draft, text: piece(text.length, next) };
      text += next;
      moments.push({ frame, steps: [...steps], draft: { ...draft, text: piece(0, text) } });
    }
    log(breaks ? { events: [] } : { said: { round: round++, text, reasoning: '' }, events: [] });
  }
  log({ said: { round, text: 'the end', reasoning: '' }, events: [] });
  log({ events: [{ type: 'StatusChanged', status: 'DONE' }] });
  return { moments, steps };
}

function textByRound(events) {
  const texts = {};
  for (const event of events) {
    if (event.type === 'RoundStarted') texts[event.round] = '';
    if (event.type === 'TextDelta') texts[event.round] += event.text;
  }
  return texts;
}

it('gives every Round its exact text, whichever frames are lost, late or repeated', async () => {
  const attempts = fc.array(fc.record({ pieces: chunks, breaks: fc.boolean() }), { maxLength: 5 });
  const deliveries = fc.array(fc.record({ sent: fc.nat(), lateBy: fc.nat(3) }), { maxLength: 40 });
  await fc.assert(
    fc.property(attempts, deliveries, (planned, heard) => {
      const { moments, steps } = play(planned);
      const follower = new RunFollower();
      const replay = (now) => [
        ...follower.take({ kind: 'logged', from: 0, steps: now.steps }),
        ...((now.draft && follower.take(now.draft)) ?? []),
      ];
      const events = heard
        .map(({ sent, lateBy }) => ({ sent: sent % moments.length, lateBy }))
        .toSorted((a, b) => a.sent + a.lateBy - b.sent - b.lateBy)
        .flatMap(({ sent, lateBy }) => {
          const now = moments[Math.min(sent + lateBy, moments.length - 1)];
          return follower.take(moments[sent].frame) ?? replay(now);
        });
      events.push(...replay(moments.at(-1)));

      const said = steps.flatMap((step) => step.said ?? []);
      expect(textByRound(events)).toEqual(Object.fromEntries(said.map((s) => [s.round, s.text])));
      const statuses = events.filter(({ type }) => type === 'StatusChanged');
      expect(statuses.map(({ status }) => status)).toEqual(['RUNNING', 'DONE']);
      expect(follower.ended).toBe(true);
    }),
    { seed: 20270102, numRuns: 500 },
  );
});
