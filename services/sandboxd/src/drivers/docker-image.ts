import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type Docker from 'dockerode';
import { z } from 'zod';
import type { Settings } from '../settings.ts';
import { fingerprint, IMAGE_FOLDER } from './programs.ts';

const SOURCES = ['Dockerfile', 'packages.txt', 'browser-mcp', 'etc/passwd', 'etc/group'];
const PROGRESS_MS = 3000;

const progressLine = z
  .object({ stream: z.string(), status: z.string(), error: z.string() })
  .partial();
const engineError = z.object({ statusCode: z.number() });

/** For `catch`: passes over the engine's answers with these statuses. */
export function unlessStatus(...statuses: number[]) {
  return (error: unknown): undefined => {
    if (!statuses.includes(engineError.safeParse(error).data?.statusCode ?? 0)) throw error;
  };
}

/** The operator's image, which is pulled if it is missing, or else one built from the Dockerfile. */
export function dockerImage(docker: Docker, settings: Settings) {
  const { ROOKERY_SANDBOX_IMAGE: chosen, ROOKERY_SANDBOX_BASE_IMAGE: base } = settings;
  const sources = SOURCES.map((name) => readFileSync(join(IMAGE_FOLDER, name), 'utf8'));
  const name = chosen ?? `rookery-sandbox:${fingerprint([base, ...sources].join('\0'))}`;
  const build = () =>
    docker.buildImage(
      { context: IMAGE_FOLDER, src: [...SOURCES] },
      { t: name, buildargs: base ? { BASE: base } : {}, forcerm: true },
    );
  return {
    name,
    async prepare(onProgress: (message: string) => void): Promise<void> {
      if (await docker.getImage(name).inspect().catch(unlessStatus(404))) return;
      await follow(await (chosen ? docker.pull(name) : build()), onProgress);
    },
  };
}

/** The engine reports a failure as a line of its progress, after a status of 200. */
async function follow(input: NodeJS.ReadableStream, onProgress: (message: string) => void) {
  let shownAtMs = 0;
  for await (const line of createInterface({ input })) {
    const { stream, status, error } = progressLine.parse(JSON.parse(line));
    if (error) throw new Error(error);
    const step = (stream ?? status)?.trim().split('\n').at(-1);
    if (!step || Date.now() - shownAtMs < PROGRESS_MS) continue;
    shownAtMs = Date.now();
    onProgress(`Getting the sandbox's image, once only: ${step}`);
  }
}
