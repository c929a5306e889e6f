import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { checkHealth } from '#libs/contracts';
import { packagePath } from '#libs/runtime';
import { eventually } from '#libs/testing';

/** The built agent loop, or another service, in a process of its own, so that a test can kill or freeze it. */
export async function spawnLoop(stack, service = 'agent-loop') {
  const args = [packagePath('dist/deploy/local/host.js'), service];
  const child = spawn(process.execPath, args, {
    env: stack.env,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const exited = once(child, 'exit');
  await eventually(() => stack.bus.call(checkHealth(service), {}));
  return {
    signal: (name) => child.kill(name),
    async end(name = 'SIGKILL') {
      child.kill(name);
      await exited;
    },
  };
}
