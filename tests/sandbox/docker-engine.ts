import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { globSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rm, rmdir, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import Docker from 'dockerode';
import { collectOutput, findCommand, runCommand, tether } from '#libs/programs';
import { debianPackage } from '#libs/servers';
import { condaSystem } from '../../dist/services/sandboxd/src/drivers/programs.js';

const BASE = 'rookery-test-base';
const NEEDED = ['containerd', 'runc', 'busybox'];
export const ENGINE_NEEDS = "root, and Debian's containerd, runc and busybox-static";
export const canStartEngine = () => process.getuid() === 0 && NEEDED.every((n) => findCommand(n));

/** Keeps the engine from the machine's own sockets, plug-ins and kernel settings. */
const ISOLATE = `
mount -t tmpfs none /run && mount -t tmpfs none /opt &&
mount -o bind,ro /proc/sys/kernel /proc/sys/kernel && mount -o bind,ro /proc/sys/vm /proc/sys/vm &&
"$0" --config-file "$1"`;

/** A real Docker engine with no network, in namespaces of its own. `settings` are sandboxd's for it. */
export async function startDockerEngine() {
  if (!canStartEngine()) throw new Error(`A Docker engine of its own needs ${ENGINE_NEEDS}.`);
  const dockerd = join(await debianPackage('docker.io', 'Docker'), 'usr/sbin/dockerd');
  const folder = await mkdtemp(join(tmpdir(), 'rookery-docker-'));
  const [socketPath, cgroup] = [join(folder, 'sock'), `rookery-test-${randomUUID()}`];
  const config = {
    hosts: [`unix://${socketPath}`],
    'data-root': join(folder, 'data'),
    'cgroup-parent': `/${cgroup}`,
    'exec-opts': ['native.cgroupdriver=cgroupfs'],
    'deprecated-key-path': join(folder, 'key.json'),
    bridge: 'none',
    iptables: false,
  };
  await writeFile(join(folder, 'config'), JSON.stringify(config));
  const namespaces = ['--net', '--mount', '--pid', '--fork', '--mount-proc', '--kill-child'];
  const child = spawn('unshare', [...namespaces, 'sh', '-c', ISOLATE, dockerd, `${folder}/config`]);
  tether(child, 'SIGKILL');
  const closed = once(child, 'close');
  const log = collectOutput(child.stdout, child.stderr);
  await new Promise((resolve, reject) => {
    child.stderr.on('data', () => log().includes('API listen on') && resolve());
    void closed.then(() => reject(new Error(`Docker did not start: ${log()}`)));
  });
  const docker = new Docker({ socketPath, host: undefined });
  const system = await condaSystem();
  await importBase(docker, system, join(folder, 'base'));
  return {
    docker,
    settings: {
      DOCKER_HOST: `unix://${socketPath}`,
      ROOKERY_SANDBOX_BASE_IMAGE: BASE,
      ROOKERY_SANDBOX_MOUNTS: `${system.prefix}:/usr`,
    },
    async stop() {
      child.kill('SIGKILL');
      await closed;
      await rm(folder, { recursive: true });
      const groups = globSync(`/sys/fs/cgroup/{,*/}${cgroup}/{*/,}`).toSorted().toReversed();
      for (const group of groups) await Promise.allSettled([rmdir(group)]);
    },
  };
}

/**
 * The engine can download nothing, so the Dockerfile is built on a base whose installers do nothing,
 * and the programs that bubblewrap uses are mounted into each container.
 */
async function importBase(docker, system, root) {
  const bin = join(root, 'usr/bin');
  await mkdir(bin, { recursive: true });
  await cp(system.libraries, join(root, 'lib64'), { recursive: true });
  await cp(findCommand('busybox'), join(bin, 'busybox'), { dereference: true });
  for (const name of ['sh', 'mkdir', 'chown', 'rm']) await symlink('busybox', join(bin, name));
  for (const name of ['micromamba', 'apt-get', 'npm']) {
    await writeFile(join(bin, name), '#!/bin/sh\n', { mode: 0o755 });
  }
  for (const [path, target] of Object.entries(system.links)) {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await symlink(target, join(root, path));
  }
  await runCommand('tar', ['-cf', `${root}.tar`, '-C', root, '.']);
  const changes = `ENV LOCPATH=${system.locales}`;
  await Array.fromAsync(await docker.importImage(`${root}.tar`, { repo: BASE, changes }));
}
