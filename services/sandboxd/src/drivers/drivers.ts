import { Injectable } from '@nestjs/common';
import { AppError } from '#libs/contracts';
import { installCondaAdvice } from '#libs/programs';
import { InjectSettings, Log } from '#libs/runtime';
import type { Settings } from '../settings.ts';
import type { Driver } from './driver.ts';

const OPENERS = {
  docker: async (settings: Settings) => (await import('./docker.ts')).DockerDriver.open(settings),
  bubblewrap: async (settings: Settings) =>
    (await import('./bubblewrap.ts')).BubblewrapDriver.open(settings),
};

const ADVICE =
  'There is no sandbox to run this in. The operator can install and start Docker or, on Linux, ' +
  `install ${installCondaAdvice}, with which Rookery gets bubblewrap by itself.`;

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);

/** Finds the driver on first use. While there is none it looks each time, so no restart is needed. */
@Injectable()
export class Drivers {
  #found: Promise<Driver> | undefined;
  #preparing: Promise<void> | undefined;
  readonly #watchers = new Set<(message: string) => void>();

  constructor(
    @InjectSettings() private readonly settings: Settings,
    private readonly log: Log,
  ) {}

  find(): Promise<Driver> {
    this.#found ??= this.#open().catch((error: unknown) => {
      this.#found = undefined;
      throw error;
    });
    return this.#found;
  }

  /** Callers share one download, and each hears how it goes. */
  async prepared(onProgress: (message: string) => void): Promise<Driver> {
    const driver = await this.find();
    this.#watchers.add(onProgress);
    this.#preparing ??= driver
      .prepare((message) => this.#watchers.forEach((watcher) => watcher(message)))
      .finally(() => (this.#preparing = undefined));
    await this.#preparing.finally(() => this.#watchers.delete(onProgress));
    return driver;
  }

  async #open(): Promise<Driver> {
    const causes = [];
    for (const name of this.#candidates()) {
      try {
        const driver = await OPENERS[name](this.settings);
        this.log.info({ driver: name }, 'found a sandbox driver');
        return driver;
      } catch (error) {
        causes.push(`${name}: ${messageOf(error)}`);
      }
    }
    throw new AppError('UNAVAILABLE', `${ADVICE} (${causes.join('; ')})`);
  }

  /** Each driver keeps its own folders, so the choice must not turn on whether Docker is up today. */
  #candidates(): (keyof typeof OPENERS)[] {
    const { ROOKERY_SANDBOX_DRIVER: chosen, DOCKER_HOST } = this.settings;
    if (chosen === 'none') {
      const message = 'The operator has turned the sandbox off, with ROOKERY_SANDBOX_DRIVER.';
      throw new AppError('UNAVAILABLE', message);
    }
    if (chosen !== 'auto') return [chosen];
    return DOCKER_HOST ? ['docker'] : ['bubblewrap', 'docker'];
  }
}
