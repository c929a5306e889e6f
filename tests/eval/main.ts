// npm run eval [-- [--brief] NAME…]
import { SetupError } from '#libs/programs';
import { figure, printTable } from '../bench/figures.ts';
import { runToEnd, startInstallation } from '../bench/installation.ts';
import { attempt, REQUESTS, setScene } from './harness.ts';

const NO_MODEL = `The evaluation needs a real model, and spends tokens on it. Set LLM_PROVIDER, LLM_MODEL and LLM_API_KEY:

  LLM_PROVIDER=anthropic LLM_MODEL=MODEL LLM_API_KEY=KEY npm run eval

For any other OpenAI-compatible server, set LLM_BASE_URL in place of LLM_PROVIDER. See docs/evaluation.md.`;

function chooseRequests(names: string[]) {
  const known = REQUESTS.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown)
    throw new SetupError(`There is no request "${unknown}". Choose from ${known.join(', ')}.`);
  return REQUESTS.filter(({ name }) => names.length === 0 || names.includes(name));
}

/** So that a wrong key is one message, and not a table of failures. */
async function checkModel(operator): Promise<string> {
  const { id, provider, model } = (await operator.query('{ defaultModel { id provider model } }'))
    .defaultModel;
  const { ok, problem } = await operator.mutate('testModel', { id }, 'ok problem');
  if (!ok) throw new SetupError(`Check the LLM_ settings. ${problem}`);
  return `${model} (${provider})`;
}

function toRow(label: string, verdict: string, results) {
  // An unknown price makes the sum unknown too.
  const sum = (pick) => results.reduce((total, result) => total + (pick(result) ?? Number.NaN), 0);
  return {
    Request: label,
    Result: verdict,
    Rounds: figure(sum(({ roundCount }) => roundCount)),
    'Input tokens': figure(sum(({ usage }) => usage.inputTokens)),
    Cached: figure(sum(({ usage }) => usage.cachedTokens)),
    'Output tokens': figure(sum(({ usage }) => usage.outputTokens)),
    'Cost, USD': figure(
      sum(({ usage }) => usage.costUsd),
      4,
    ),
  };
}

function report(title: string, results): void {
  const failures = results.filter(({ fault }) => fault);
  for (const { name, text, said, fault } of failures) {
    // Quoted, so that a model's text cannot drive the terminal.
    console.log(`\n${name}: ${text}\nThe agent said ${JSON.stringify(said)}\n${fault}`);
  }
  const passed = results.length - failures.length;
  printTable(title, [
    ...results.map((result) => toRow(result.name, result.fault ? 'FAIL' : 'pass', [result])),
    toRow(
      'All',
      `${passed} of ${results.length} (${figure((100 * passed) / results.length)}%)`,
      results,
    ),
  ]);
}

await runToEnd(async (started) => {
  const args = process.argv.slice(2);
  const toolSchemas = args.includes('--brief') ? 'BRIEF' : 'FULL';
  const requests = chooseRequests(args.filter((arg) => arg !== '--brief'));
  if (!process.env.LLM_MODEL) throw new SetupError(NO_MODEL);
  const settings = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => name.startsWith('LLM_')),
  );
  const installation = await startInstallation(started, {
    ...settings,
    ROOKERY_ALLOW_HOSTS: '127.0.0.1',
  });
  const model = await checkModel(installation.operator);

  const results = [];
  for (const request of requests) {
    const result = await attempt(
      await setScene(await installation.newTeam(), request, toolSchemas),
    );
    results.push({ ...request, ...result });
    console.error(
      `${results.length}/${requests.length} ${request.name}: ${result.fault ? 'FAIL' : 'pass'}`,
    );
  }
  report(`${model}, with ${toolSchemas} tool schemas`, results);
});
