import { join, resolve } from 'node:path';
import { startFakeModel } from '#libs/fake-model';
import { step } from '#libs/programs';
import { keptSecret } from '#libs/servers';
import { defaultDataFolder } from './data-folder.ts';
import { createSampleTeam } from './demo/sample-team.ts';
import { playScript } from './demo/script.ts';
import { announce, launch } from './launch.ts';
import { runUntilSignalled } from './until-signalled.ts';

const EMAIL = 'visitor@example.com';
/** These belong to a real deployment, whose data and model the demo must never touch. */
const NOT_FOR_DEMO =
  /^(LLM_.*|(DATABASE|NATS|REDIS)_URL|ROOKERY_(ADMIN_.*|BLOB_DIR|S3_.*|MASTER_KEY))$/;

await runUntilSignalled(async (started) => {
  const model = await startFakeModel({ journal: false });
  started.defer(() => model.stop());
  model.respond(playScript);

  const { ROOKERY_DATA } = process.env;
  const dataFolder = ROOKERY_DATA ? resolve(ROOKERY_DATA, 'demo') : defaultDataFolder('demo');
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !NOT_FOR_DEMO.test(name))),
    LLM_PROVIDER: 'scripted',
    LLM_BASE_URL: model.url,
    LLM_MODEL: 'scripted',
  };
  const split = process.argv.includes('--split');
  const { url, setupToken: token } = await launch(started, { dataFolder, split, env });

  const password = await keptSecret(join(dataFolder, 'visitor.password'), 'hex');
  if (token) {
    await step('Making the sample team', () =>
      createSampleTeam(url, { token, email: EMAIL, password }),
    );
  }
  announce(
    `Its model is scripted. Open ${url} and sign in as\n  ${EMAIL}\n  ${password}`,
    dataFolder,
  );
});
