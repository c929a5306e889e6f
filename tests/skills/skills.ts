import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { zipSync } from 'fflate';
import { uploadFile } from '../imports/importing.ts';
import { serve } from './serve.ts';

export const SKILL = `id name description scope version editable offFor
  content { instructions warnings files { path } scripts { name hosts } }`;
const IMPORT = `skills { ${SKILL} } skipped`;

export const skillFile = (name, body = 'Do it.', description = 'When asked.') =>
  `---\nname: ${name}\ndescription: ${description}\n---\n\n${body}\n`;

export function addSkill(person, input = {}) {
  const skill = { name: 'greet', description: 'When asked.', instructions: 'Say hello.' };
  return person.mutate('createSkill', { ...skill, ...input }, SKILL);
}

/** A value is the content, or the content and the entry's options. */
export function zipOf(files) {
  const entries = Object.entries(files).map(([path, given]) => {
    const [content, options = {}] = Array.isArray(given) ? given : [given];
    return [path, [new Uint8Array(Buffer.from(content)), options]];
  });
  return Buffer.from(zipSync(Object.fromEntries(entries)));
}

export async function importZip(person, bytes, more = {}) {
  const fileId = await uploadFile(person, 'skills.zip', bytes);
  return person.mutate('importSkills', { fileId, ...more }, IMPORT);
}

export const importGit = (person, gitUrl) => person.mutate('importSkills', { gitUrl }, IMPORT);

export async function ownSkills(person) {
  const { skills } = await person.query('{ skills { name scope } }');
  return skills.filter(({ scope }) => scope !== 'BUILT_IN').map(({ name }) => name);
}

export async function useTool(person, name, input = {}) {
  const query = 'mutation ($name: String!, $input: JSON!) { callTool(name: $name, input: $input) }';
  return (await person.query(query, { name, input })).callTool;
}

/** A repository at /team/skills, served by git itself. A value of `{ link }` is a symbolic link. */
export async function serveRepository(files) {
  const cwd = mkdtempSync(join(tmpdir(), 'rookery-repository-'));
  const env = { PATH: process.env.PATH, HOME: cwd };
  const git = (args, input?) => execFileSync('git', args, { cwd, env, input, stdio: 'pipe' });
  git(['init', '--quiet', '--initial-branch=release/1']);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    if (typeof content === 'object') symlinkSync(content.link, join(cwd, path));
    else writeFileSync(join(cwd, path), content);
  }
  git(['add', '.']);
  git(['-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Add']);
  const uploadPack = (more, input?) => git(['upload-pack', '--stateless-rpc', ...more, '.'], input);
  const server = await serve(async (request, response) => {
    if (request.url === '/team/skills/info/refs?service=git-upload-pack') {
      response.write('001e# service=git-upload-pack\n0000');
      response.end(uploadPack(['--advertise-refs']));
    } else if (request.url === '/team/skills/git-upload-pack') {
      response.end(uploadPack([], await buffer(request)));
    } else response.writeHead(404).end();
  });
  const remove = () => {
    server.stop();
    rmSync(cwd, { recursive: true });
  };
  return { url: `${server.url}/team/skills`, requests: server.requests, [Symbol.dispose]: remove };
}
