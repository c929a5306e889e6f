// The fake model that both contestants call. It notes when each of a task's requests came.
import { startFakeModel } from '#libs/fake-model';
import { serve } from './child.ts';
import { playScript } from './script.ts';

const fake = await startFakeModel({ journal: false, cache: false });
let seen = {};
let latest;

fake.respond((request) => {
  const atMs = performance.now();
  if (!request.stream) throw new Error('Every contestant must stream.');
  latest = request;
  const { turn, tag, earlierMessages } = playScript(request);
  if (tag) (seen[tag] ??= { earlierMessages, requestsAtMs: [] }).requestsAtMs.push(atMs);
  return turn;
});

serve({
  url: () => fake.url,
  latestSetup: () => ({ system: latest.system, tools: latest.tools }),
  takeSeen() {
    const taken = seen;
    seen = {};
    return taken;
  },
});
