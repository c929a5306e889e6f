import { basename } from 'node:path';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { BlobStore } from '#libs/blobs';
import { type Actor, AppError, type Call, clip, requireRole } from '#libs/contracts';
import { getSandboxStatus, type runSkillScript, type SavedFile } from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { type CommandResult, HostList, Sandbox } from '#libs/sandbox';
import { Db } from '../../db.ts';
import { WorkspaceFiles } from '../../files/workspace-files.ts';
import { Hosts } from '../../shell/hosts.ts';
import { Sandboxes } from '../../shell/sandboxes.ts';
import { requireApproved } from '../approved.ts';
import type { Folder } from '../folder/folder.ts';
import { openVersion, usableSkill } from '../shelves.ts';
import { commandOf, isDeclared, readScripts, type Script, SCRIPTS_FILE } from './declarations.ts';
import { mapFiles } from './file-fields.ts';
import { checkJson } from './json-check.ts';

const MAX_FILES = 50;
const MAX_FILE_BYTES = 500 * 2 ** 20;
const MAX_OUTPUT_BYTES = 2 * 2 ** 20;

type ScriptCall = Call<typeof runSkillScript>;

/** Runs a skill's script in a sandbox of its own, which has only what the script declares. */
@Injectable()
export class ScriptRunner {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
    private readonly files: WorkspaceFiles,
    private readonly blobs: BlobStore,
    private readonly hosts: Hosts,
    private readonly sandboxes: Sandboxes,
  ) {}

  async preview(actor: Actor, asked: ScriptCall['input']) {
    if (asked.script === undefined) return { hosts: [], question: null };
    const { script, question } = await this.find(actor, asked);
    return { hosts: script.hosts, question };
  }

  async run(call: ScriptCall): Promise<unknown> {
    if (call.input.script === undefined) return this.copyForShell(call);
    const { actor, signal, print } = call;
    const { script, given, question, read } = await this.find(actor, call.input);
    if (question) await requireApproved(this.db, call, question);
    const { advice } = await this.bus.call(getSandboxStatus, {});
    if (advice) throw new AppError('INVALID', advice);

    await using sandbox = Sandbox.oneOff(this.bus);
    await sandbox.prepare({ signal, onProgress: (message) => print(`${message}\n`) });
    await writeFolder(sandbox, '.', await read((path) => isDeclared(script, path)));
    const stdin = JSON.stringify(await this.copyIn(sandbox, actor, script, given));
    const { hosts, timeoutSeconds } = script;
    const limits = { hosts, timeoutMs: timeoutSeconds * 1000, maxOutputBytes: MAX_OUTPUT_BYTES };
    const result = await sandbox.run(
      { command: commandOf(script), ...limits },
      { stdin, signal, onOutput: (text, stream) => stream === 'stderr' && print(text) },
    );
    const output = await checkJson("The script's output", script.output, outputOf(result));
    return await this.copyOut(sandbox, call, script, output);
  }

  /** Skills written for other programs declare no scripts, and expect to be run from a shell. */
  private async copyForShell(call: ScriptCall) {
    const skill = await usableSkill(this.db, call.actor, call.input.name);
    const { read } = await openVersion(this.db, call.actor, skill);
    // The working folder may be a project's, where others would see a private skill.
    const copiedTo = `/tmp/skills/${skill.name}`;
    return this.sandboxes.within(call, async ({ sandbox, options }) => {
      await sandbox.prepare(options);
      await writeFolder(sandbox, copiedTo, await read());
      return { copiedTo };
    });
  }

  private async find(actor: Actor, { name, script: wanted, input }: ScriptCall['input']) {
    requireRole(actor, 'MEMBER');
    const { read } = await openVersion(this.db, actor, await usableSkill(this.db, actor, name));
    const scripts = await readScripts(
      (await read((path) => path === SCRIPTS_FILE)).get(SCRIPTS_FILE),
    );
    const script = scripts.find((each) => each.name === wanted);
    if (!script) {
      const names = scripts.map((each) => each.name).join(', ') || 'none';
      throw new AppError('NOT_FOUND', `${name} has no script "${wanted}". It declares: ${names}.`);
    }
    const given = await checkJson('input', script.input, input);
    const reach = `Run the script "${wanted}" of the skill "${name}", which may reach ${script.hosts.join(', ')}.`;
    const allowed = new HostList(script.hosts.length > 0 ? await this.hosts.allowed(actor) : []);
    const question = script.hosts.every((host) => allowed.covers(host)) ? null : reach;
    return { script, given, read, question };
  }

  private copyIn(sandbox: Sandbox, actor: Actor, script: Script, given: Record<string, unknown>) {
    let count = 0;
    return mapFiles(script.input, given, async (id) => {
      requireFew(++count);
      const { name, blobKey } = await this.files.open(actor, id);
      const path = `input/${count}/${clip(name.replaceAll('/', '_').replace(/^\.+$/, '_'), 255)}`;
      await sandbox.copyIn(path, blobKey);
      return path;
    });
  }

  private async copyOut(
    sandbox: Sandbox,
    { actor, key }: ScriptCall,
    script: Script,
    output: Record<string, unknown>,
  ) {
    const files: SavedFile[] = [];
    const named = await mapFiles(script.output, output, async (path) => {
      requireFew(files.length + 1);
      const { blobKey } = await sandbox.copyOut(path, MAX_FILE_BYTES);
      const saving = { actor, key: key && `${key}:${files.length}` };
      const saved = await this.files
        .save(saving, { name: basename(path) }, this.blobs.read(blobKey))
        .finally(() => this.blobs.delete(blobKey));
      files.push(saved);
      return saved.id;
    });
    return files.length > 0 ? { output: named, files } : { output: named };
  }
}

async function writeFolder(sandbox: Sandbox, root: string, files: Folder): Promise<void> {
  for (const [path, bytes] of files) {
    // A shell takes the carriage returns of a script saved on Windows for part of each command.
    const content = path.endsWith('.sh') ? bytes.toString().replaceAll(/^\uFEFF|\r$/gm, '') : bytes;
    await sandbox.writeFile(`${root}/${path}`, content);
  }
}

function requireFew(count: number): void {
  if (count > MAX_FILES)
    throw new AppError('TOO_LARGE', `At most ${MAX_FILES} files can be passed.`);
}

function outputOf({ exitCode, message, stdout, stderr, refused }: CommandResult) {
  const fail = (cause: string) => {
    const hosts = refused.map(({ host }) => host).join(', ');
    const undeclared = hosts && `It was not let through to ${hosts}.`;
    return new AppError(
      'INVALID',
      [cause, undeclared, stderr.slice(-2000)].filter(Boolean).join('\n'),
    );
  };
  if (exitCode !== 0) throw fail(message ?? `The script ended with code ${exitCode}.`);
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(stdout.trim() || '{}'));
  } catch {
    throw fail(`The script must print one JSON object, and printed: ${clip(stdout, 300)}`);
  }
}
