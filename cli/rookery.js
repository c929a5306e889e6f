#!/usr/bin/env node
// Plain JavaScript with no dependencies, as is deploy/bootstrap: it runs on Node 20 in a fresh clone.
import { join } from 'node:path';
import { exitWithError, SetupError } from '#libs/programs';
import { freeAddress } from '../deploy/bootstrap/address.js';
import { bootstrap } from '../deploy/bootstrap/bootstrap.js';
import { packageRoot } from '../deploy/bootstrap/package-root.js';
import { NEEDS } from '../deploy/bootstrap/prepare.js';

const USAGE = `Usage: rookery COMMAND [--split]

Commands:
  start    Run Rookery, with its servers, until Ctrl-C
  demo     Run a sample team with a scripted model, in a data folder of its own

Options:
  --split  One process for each service

Settings are environment variables, such as ROOKERY_PORT (default 7665), ROOKERY_HOST and
ROOKERY_DATA. All are listed in ${join(packageRoot, 'docs', 'running.md')}.`;

async function main() {
  const args = process.argv.slice(2);
  const [command, ...options] = args;
  if (command === undefined || args.some((arg) => ['help', '--help', '-h'].includes(arg))) {
    console.log(USAGE);
    return;
  }
  if (command !== 'start' && command !== 'demo') {
    throw new SetupError(`Unknown command "${command}".\n\n${USAGE}`);
  }
  const unknown = options.find((option) => option !== '--split');
  if (unknown !== undefined) throw new SetupError(`Unknown option "${unknown}".\n\n${USAGE}`);
  const script = join(packageRoot, 'dist', 'deploy', 'local', `${command}.js`);
  await bootstrap(NEEDS.all, ['node', script, ...options], () => freeAddress(process.env));
}

await main().catch(exitWithError);
