import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { run } from 'jest';

const [given, ...jestArguments] = process.argv.slice(2);
const folder = given && resolve(process.env.INIT_CWD ?? '.', given);
if (!folder || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
  console.error('Name the folder that holds the samples: npm run test:samples -- FOLDER [NAME]');
  process.exit(2);
}
process.env.ROOKERY_SAMPLES = folder;
await run(['--config', 'jest.samples.config.js', ...jestArguments]);
