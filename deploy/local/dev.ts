import { watch } from 'node:fs';
import { join } from 'node:path';
import { freePort, runCommand, step } from '#libs/programs';
import { freeAddress } from '../bootstrap/address.js';
import { buildServer, NOT_A_SOURCE, SERVER_FOLDERS } from '../bootstrap/build.js';
import { packageRoot } from '../bootstrap/package-root.js';
import { prepare } from '../bootstrap/prepare.js';
import { chosenDataFolder } from './data-folder.ts';
import { serveWebFromSource } from './dev-web.ts';
import { announce, launch, linkTo } from './launch.ts';
import { runUntilSignalled } from './until-signalled.ts';

/** A save, a formatter or a checkout changes several files within this time. */
const SETTLE_MS = 200;

const generateOperations = () =>
  step('Generating GraphQL operations', () =>
    runCommand('nx', ['run', 'web:codegen'], { cwd: packageRoot }),
  );

/** Runs the work, one run at a time, after each change to a matching source file. */
function onChange(folders: string[], files: RegExp, work: () => Promise<void>) {
  let timer: NodeJS.Timeout | undefined;
  let working = Promise.resolve();
  const queue = () => {
    working = working.then(work).catch((error: Error) => console.error(error.message));
  };
  for (const folder of folders) {
    watch(join(packageRoot, folder), { recursive: true }, (_, file) => {
      if (file === null || NOT_A_SOURCE.test(file) || !files.test(file)) return;
      clearTimeout(timer);
      timer = setTimeout(queue, SETTLE_MS);
    });
  }
}

await runUntilSignalled(async (started) => {
  const address = await freeAddress(process.env);
  const dataFolder = chosenDataFolder();
  const env = { ...process.env, ROOKERY_HOST: '127.0.0.1', ROOKERY_PORT: String(await freePort()) };
  const split = process.argv.includes('--split');
  await generateOperations();
  const rookery = await launch(started, { dataFolder, split, env });
  await serveWebFromSource(started, address, rookery.url);

  onChange(['web', 'gateway/schema'], /\.graphql$/, generateOperations);
  onChange(SERVER_FOLDERS, /\.(ts|js|graphql|prisma|sql)$/, async () => {
    await prepare([buildServer], process.env);
    await rookery.restartServices();
  });
  announce(linkTo(address.url, rookery.setupToken), dataFolder);
});
