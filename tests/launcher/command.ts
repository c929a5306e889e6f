import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { globSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { freePort, identifyProcess, isRunning } from '#libs/programs';
import { ApiClient, eventually, PASSWORD } from '#libs/testing';

const START_TIMEOUT_MS = 540_000;
export const OWNER = { email: 'owner@example.com', password: PASSWORD };
export const WITH_OWNER = { ROOKERY_ADMIN_EMAIL: OWNER.email, ROOKERY_ADMIN_PASSWORD: PASSWORD };

/** The machine's settings for finding packages, without anyone's settings for Rookery or npm's for this run. */
export const machineEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(ROOKERY_(?!CACHE)|LLM_|(DATABASE|NATS|REDIS)_URL|NODE_ENV|npm_)/.test(name),
  ),
);

const commands: Command[] = [];
const folders: string[] = [];

/** A folder that is closed to other users. */
export function scratchFolder() {
  folders.push(mkdtempSync(join(tmpdir(), 'rookery-launcher-')));
  return folders.at(-1);
}

export async function stopCommands() {
  await Promise.all(commands.splice(0).map((command) => command.stop()));
}

export function removeScratchFolders() {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
}

/** A command that starts Rookery, as its user sees it. */
export class Command {
  output = '';
  env;
  child;
  /** Resolves with the exit code. */
  ended;

  /** On a free port and a new data folder, unless `env` names them. */
  static async run([file, ...args], env = {}, options = {}) {
    const command = new Command();
    command.env = {
      ...machineEnv,
      ROOKERY_PORT: String(await freePort()),
      ROOKERY_DATA: join(scratchFolder(), 'data'),
      ...env,
    };
    command.child = spawn(file, args, { ...options, env: command.env });
    command.ended = once(command.child, 'close').then(([code]) => code);
    for (const stream of [command.child.stdout, command.child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => (command.output += text));
    }
    commands.push(command);
    return command;
  }

  /** Resolves once it has printed its link. */
  static async start(commandLine, env?, options?) {
    const command = await Command.run(commandLine, env, options);
    await eventually(() => {
      if (command.child.exitCode === null) expect(command.output).toContain('Ctrl-C');
    }, START_TIMEOUT_MS);
    expect(command.output).toContain('Rookery is ready');
    return command;
  }

  get url() {
    return `http://127.0.0.1:${this.env.ROOKERY_PORT}`;
  }

  async signIn(input = OWNER) {
    const { token } = await new ApiClient(this.url).mutate('signIn', input, 'token');
    return new ApiClient(this.url, token);
  }

  /** The ids in the data folder's pid files, by service or server. */
  pids() {
    const files = globSync('{run/*,*/server}.pid', { cwd: this.env.ROOKERY_DATA });
    return Object.fromEntries(
      files.map((file) => [
        dirname(file) === 'run' ? basename(file, '.pid') : dirname(file),
        Number(readFileSync(join(this.env.ROOKERY_DATA, file), 'utf8')),
      ]),
    );
  }

  /** This command's process and all below it, parents first. */
  processes() {
    const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' });
    const rows = table.split('\n').map((row) => row.trim().split(/\s+/).map(Number));
    const below = (pid) => [
      pid,
      ...rows.filter(([, up]) => up === pid).flatMap(([id]) => below(id)),
    ];
    return below(this.child.pid)
      .map((pid) => ({ pid, identity: identifyProcess(pid) }))
      .filter(({ identity }) => identity);
  }

  /** Gives the exit code, once everything that the command started has ended. */
  async stop(signal = 'SIGTERM') {
    const { exitCode, signalCode } = this.child;
    const processes = exitCode === null && signalCode === null ? this.processes() : [];
    this.child.kill(signal);
    await eventually(() =>
      expect(processes.filter((each) => isRunning(each.identity))).toEqual([]),
    );
    return this.ended;
  }
}

export async function projectNames(client) {
  const { projects } = await client.query('{ projects { nodes { name } } }');
  return projects.nodes.map((project) => project.name);
}
