// npm run bench [-- NAME…], where a name is a benchmark, or one part of it as in rounds:A.
import { SetupError } from '#libs/programs';
import { api } from './api/api.ts';
import { runToEnd, startInstallation } from './installation.ts';
import { describeMachine } from './machine.ts';
import { rounds } from './rounds/rounds.ts';
import { tokens } from './tokens.ts';

/** Each has `parts` by name, and `run(installation, started, chosenParts)`, which prints its table. */
const BENCHMARKS = { rounds, tokens, api };

function choose(asked: string) {
  const names = Object.entries(BENCHMARKS).flatMap(([name, { parts }]) => [
    name,
    ...Object.keys(parts).map((part) => `${name}:${part}`),
  ]);
  if (!names.includes(asked)) {
    throw new SetupError(`There is no benchmark "${asked}". Choose from ${names.join(', ')}.`);
  }
  const [name, part] = asked.split(':');
  const { run, parts } = BENCHMARKS[name];
  return { run, parts: part ? [parts[part]] : Object.values(parts) };
}

await runToEnd(async (started) => {
  const asked = process.argv.slice(2);
  const chosen = (asked.length > 0 ? asked : Object.keys(BENCHMARKS)).map(choose);
  const installation = await startInstallation(started, { ROOKERY_ALLOW_HOSTS: '127.0.0.1' });
  console.log(`\n${await describeMachine(installation)}\n`);
  for (const { run, parts } of chosen) await run(installation, started, parts);
});
