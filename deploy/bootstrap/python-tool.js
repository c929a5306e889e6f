// For npm scripts: node deploy/bootstrap/python-tool.js ruff|mypy [ARGUMENT…]
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { condaProgram, exitWithError, installCondaAdvice, SetupError } from '#libs/programs';

const packages = ['ruff=0.16.9', 'mypy=2.3.0'];
const name = packages.join('-').replaceAll('=', '-');

const [tool = '', ...args] = process.argv.slice(2);
const bin = await condaProgram({ name, label: 'ruff and mypy', packages }).catch(exitWithError);
if (!bin) exitWithError(new SetupError(`Checking Python needs ${installCondaAdvice}.`));
const { status, error } = spawnSync(join(bin, tool), args, { stdio: 'inherit' });
if (error) exitWithError(error);
process.exitCode = status ?? 1;
