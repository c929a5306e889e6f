import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, mkdtemp, rm } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const LAUNCHER = join(import.meta.dirname, '../../dist/deploy/local/start.js');

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** The built product, on its own port, with a new data folder and none of the caller's settings. */
export async function startProduct() {
  const data = await mkdtemp(join(tmpdir(), 'rookery-browser-'));
  await chmod(data, 0o755);
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(LLM_|ROOKERY_(ADMIN|S3)_|(DATABASE|NATS|REDIS)_URL$)/.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    ROOKERY_DATA: data,
    ROOKERY_PORT: String(await freePort()),
    ROOKERY_RATE_LIMIT: '0',
    ROOKERY_SANDBOX_DRIVER: 'bubblewrap',
  };
  const child = spawn(process.execPath, [LAUNCHER], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const setUpLink = await new Promise<string>((resolve, reject) => {
    let output = '';
    child.stdout.on('data', (chunk) => {
      output += chunk;
      const link = /(http:\S+\/setup#[\w-]+)\s/.exec(output)?.[1];
      if (link) resolve(link);
    });
    child.on('exit', () => reject(new Error(`Rookery stopped before it was ready:\n${output}`)));
  });
  const stop = async () => {
    child.kill('SIGTERM');
    await exited;
    await rm(data, { recursive: true });
  };
  return { url: new URL(setUpLink).origin, setUpLink, stop };
}
