// For npm scripts: node deploy/bootstrap/run.js packages|server|all COMMAND [ARGUMENT…]
import { exitWithError, SetupError } from '#libs/programs';
import { bootstrap } from './bootstrap.js';
import { NEEDS } from './prepare.js';

const [level = '', ...command] = process.argv.slice(2);
const needs = new Map(Object.entries(NEEDS)).get(level);
if (!needs || command.length === 0) {
  exitWithError(new SetupError(`Usage: run.js ${Object.keys(NEEDS).join('|')} COMMAND`));
}
await bootstrap(needs, command).catch(exitWithError);
