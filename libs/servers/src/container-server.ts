import { createHash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { GenericContainer, getContainerRuntimeClient, Wait } from 'testcontainers';
import { freePort, SetupError, step } from '#libs/programs';
import { CONTAINER_DATA, type Instance, type RunningServer, type ServerKind } from './server.ts';

const FOLDER_LABEL = 'rookery.folder';
const READY_TIMEOUT_MS = 300_000;
const STOP_GRACE_MS = 30_000;

export function hasDocker(): Promise<boolean> {
  return getContainerRuntimeClient().then(
    () => true,
    () => false,
  );
}

/** testcontainers publishes ports on every interface, and has no option to do otherwise. */
class LoopbackContainer extends GenericContainer {
  withLoopbackPort(container: number, host: number): this {
    this.withExposedPorts({ container, host });
    this.hostConfig.PortBindings = {
      [`${container}/tcp`]: [{ HostIp: '127.0.0.1', HostPort: String(host) }],
    };
    return this;
  }
}

/** Runs a server in Docker, with its data in the same folder as a native one would use. */
export async function startContainer(kind: ServerKind, instance: Instance): Promise<RunningServer> {
  const plan = await kind.container(instance);
  const folderId = createHash('sha256').update(instance.folder).digest('hex');
  const data = join(instance.folder, 'data');
  const { uid, gid } = userInfo();
  const port = await freePort();
  await removeLeftovers(folderId);
  await mkdir(data, { recursive: true, mode: 0o700 });
  const container = new LoopbackContainer(plan.image)
    .withLoopbackPort(plan.port, port)
    .withLabels({ [FOLDER_LABEL]: folderId })
    .withUser(`${uid}:${gid}`)
    .withBindMounts([{ source: data, target: CONTAINER_DATA }])
    .withCopyContentToContainer(
      Object.entries(plan.files).map(([target, content]) => ({ target, content, mode: 0o644 })),
    )
    .withEnvironment(plan.env ?? {})
    .withCommand(plan.command)
    .withWaitStrategy(
      plan.readyCommand
        ? Wait.forSuccessfulCommand(plan.readyCommand)
        : Wait.forLogMessage(kind.readyText),
    )
    .withStartupTimeout(READY_TIMEOUT_MS);
  const started = await step(`Starting ${kind.label} in Docker`, () => container.start()).catch(
    (error: Error) => {
      throw new SetupError(`${kind.label} did not start in Docker: ${error.message}`);
    },
  );
  return {
    url: kind.url(instance.password, `127.0.0.1:${port}`),
    async stop() {
      await started.stop({ timeout: STOP_GRACE_MS });
    },
  };
}

/** A container that outlived a killed launcher would share the data with the new one. */
async function removeLeftovers(folderId: string) {
  const { dockerode } = (await getContainerRuntimeClient()).container;
  const filters = { label: [`${FOLDER_LABEL}=${folderId}`] };
  for (const { Id } of await dockerode.listContainers({ all: true, filters })) {
    await dockerode.getContainer(Id).remove({ force: true, v: true });
  }
}
