import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { tether } from '#libs/programs';
import { packagePath } from '#libs/runtime';

export const sandboxdCommand = (node = process.execPath, root = packagePath()) => [
  node,
  `${root}/dist/deploy/local/host.js`,
  'sandboxd',
];

/** The built sandboxd in a process of its own, as `npm start` runs it. */
export async function spawnSandboxd(settings, [program, ...args] = sandboxdCommand()) {
  const env = { ...process.env, ...settings };
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  tether(child, 'SIGKILL');
  const exited = once(child, 'exit');
  await new Promise((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => line.includes('have started') && resolve());
    void exited.then(() => reject(new Error('sandboxd did not start.')));
  });
  return {
    end: async (signal = 'SIGTERM') => {
      child.kill(signal);
      await exited;
    },
  };
}
