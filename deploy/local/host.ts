// The process that services run in: node host.js SERVICE…
import { SetupError } from '#libs/programs';
import { checkConfig, ConfigError, createLog, startService } from '#libs/runtime';
import { startAll } from '#libs/servers';
import { HOST_READY, SERVICES } from './services.ts';
import { runUntilSignalled } from './until-signalled.ts';

async function load(name: string) {
  const loaded = await SERVICES[name]?.();
  if (!loaded) throw new SetupError(`There is no service called "${name}".`);
  return loaded.service;
}

await runUntilSignalled(async (started) => {
  const services = await Promise.all(process.argv.slice(2).map(load));
  try {
    for (const service of services) checkConfig(service, process.env);
    const { stop } = await startAll(services.map((service) => startService(service, process.env)));
    started.defer(stop);
  } catch (error) {
    throw error instanceof ConfigError ? new SetupError(error.message) : error;
  }
  createLog('host', 'info').info({}, HOST_READY);
});
