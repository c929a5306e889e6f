import { randomUUID } from 'node:crypto';
import { callTool, say } from '#libs/fake-model';
import { packagePath } from '#libs/runtime';
import { eventually, expectRefusal } from '#libs/testing';
import { service as sandboxd } from '../../services/sandboxd/src/index.ts';
import { open, upload } from '../files/drive.ts';
import { outcomes, startRunStack, useStudios } from '../runs/studio.ts';
import { processesNamed } from '../sandbox/sandboxes.ts';
import { serve } from '../skills/serve.ts';
import { addSkill, useTool } from '../skills/skills.ts';
import { addServer } from './servers.ts';

const reference = (name) => `node /opt/node_modules/@modelcontextprotocol/${name}/dist/index.js`;

let stack;
let admin;
const { openStudio } = useStudios(() => stack);

beforeAll(async () => {
  stack = await startRunStack();
  const mounts = `${packagePath('node_modules')}:/opt/node_modules`;
  await stack.start(sandboxd, { ROOKERY_SANDBOX_MOUNTS: mounts });
  admin = await stack.newTeam();
});
afterAll(() => stack.stop());

describe('a server that is a command', () => {
  it('gets its secrets, which neither its results nor the shell show', async () => {
    const secrets = [{ name: 'SERVICE_TOKEN', value: 'a-very-secret-token' }];
    await addServer(admin, { name: 'all', command: reference('server-everything'), secrets });
    const env = JSON.parse(await useTool(admin, 'mcp_all_get-env'));
    expect(env.SERVICE_TOKEN).toBe('[secret]');
    expect(env.DATABASE_URL).toBeUndefined();
    const { stdout } = await useTool(admin, 'shell_run', { command: 'env; ps axeww' });
    expect(stdout).toContain('HOME=');
    expect(stdout).not.toMatch(/SERVICE_TOKEN|server-everything/);
  });

  it('keeps its files in a folder of its own', async () => {
    const command = `${reference('server-filesystem')} /workspace`;
    const { id } = await addServer(admin, { name: 'fs', command });
    const path = '/workspace/笔记.txt';
    await useTool(admin, 'mcp_fs_write_file', { path, content: '你好' });
    await admin.mutate('updateMcpServer', { id, hosts: [] });
    expect(await useTool(admin, 'mcp_fs_read_text_file', { path })).toBe('你好');
    const outside = useTool(admin, 'mcp_fs_read_text_file', { path: '/tmp/a' });
    await expectRefusal(outside, 'INVALID', 'Access denied');
  });

  it('ends when it is switched off or deleted', async () => {
    const name = randomUUID();
    const command = `exec -a ${name} ${reference('server-filesystem')} /workspace`;
    const { id } = await addServer(admin, { name: 'brief', command });
    for (const stop of [
      () => admin.mutate('updateMcpServer', { id, enabled: false }),
      () => admin.query('mutation ($id: ID!) { deleteMcpServer(id: $id) }', { id }),
    ]) {
      await admin.mutate('updateMcpServer', { id, enabled: true });
      await useTool(admin, 'mcp_brief_list_allowed_directories');
      expect(processesNamed(name)).toHaveLength(1);
      await stop();
      await eventually(() => expect(processesNamed(name)).toEqual([]));
    }
  });

  it('says why it did not start', async () => {
    const secrets = [{ name: 'KEY', value: 'another-secret' }];
    const command = 'echo Starting; echo "Bad key $KEY" >&2; exit 3';
    const { problem } = await addServer(admin, { name: 'broken', command, secrets });
    expect(problem).toMatch(/Bad key \[secret]\s+It ended with code 3/);
  });
});

describe("a skill's script", () => {
  const withScript = (person, name, declared, run, source) =>
    addSkill(person, {
      name,
      files: [
        {
          path: 'scripts.yaml',
          text: JSON.stringify({ go: { description: 'Goes.', run, ...declared } }),
        },
        { path: run, text: source },
        { path: 'data/suffix.txt', text: '!' },
        { path: 'undeclared.txt', text: 'No.' },
      ],
    });
  const run = (name, input = {}) => useTool(admin, 'skill_run', { name, script: 'go', input });
  const file = { type: 'string', format: 'file' };

  it('takes and saves workspace files, and sees only what it declares', async () => {
    const input = { required: ['text'], properties: { text: file, times: { default: 2 } } };
    const source = `import json, sys, pathlib
given = json.load(sys.stdin)
seen = sorted(str(path) for path in pathlib.Path().rglob("*.*"))
loud = open(given["text"]).read().upper() + open("data/suffix.txt").read() * given["times"]
pathlib.Path("loud.txt").write_text(loud)
print(json.dumps({"loud": "loud.txt", "seen": seen}))`;
    const declared = { files: ['data'], input, output: { properties: { loud: file } } };
    await withScript(admin, 'shout', declared, 'shout.py', source);
    const { output, files } = await run('shout', { text: (await upload(admin, 'a.txt', 'hi')).id });
    expect(output.seen).toEqual(['data/suffix.txt', 'input/1/a.txt', 'shout.py']);
    expect(await open(admin, files[0].id)).toBe('HI!!');

    await expectRefusal(run('shout'), 'INVALID', "required property 'text'");
    const hidden = await upload(await stack.invite(admin), 'b.txt', 'mine');
    await expectRefusal(run('shout', { text: hidden.id }), 'NOT_FOUND');
  });

  it.each([
    ['fails', {}, 'echo Broken >&2\r\nexit 4\r\n', 'code 4.\nBroken'],
    ['chats', {}, 'echo Hello', 'one JSON object'],
    ['forgets', { output: { required: ['sum'] } }, 'echo {}', "required property 'sum'"],
    ['hangs', { timeoutSeconds: 1 }, 'sleep 60', '1 s'],
    ['stalls', { input: { properties: { a: { pattern: '^(a+)+$' } } } }, '', 'timed out'],
  ])('is reported when it %s', async (name, declared, source, cause) => {
    await withScript(admin, name, declared, 'a.sh', source);
    await expectRefusal(run(name, { a: `${'a'.repeat(50)}!` }), 'INVALID', cause);
  });

  it('reaches only the hosts that it declared when the person approved', async () => {
    using declared = await serve((_, response) => response.end('Rates'));
    using other = await serve((_, response) => response.end('Other'));
    const { owner, fake, chat } = await openStudio();
    const source = `const get = (url) => fetch(url).then((answer) => answer.text(), () => 'Refused');
console.log(JSON.stringify({ got: [await get('${declared.url}'), await get('${other.url}')] }));`;
    const { id } = await withScript(owner, 'rates', { hosts: [declared.host] }, 'a.mjs', source);
    const approveRun = async (meanwhile = async () => {}) => {
      fake.script(callTool('skill_run', { name: 'rates', script: 'go' }), say('Done.'));
      const { id: runId, pendingApprovals } = await chat.ask('Get the rates');
      expect(pendingApprovals[0].description).toContain(`may reach ${declared.host}.`);
      await meanwhile();
      await owner.mutate('decideApproval', { id: pendingApprovals[0].id, approve: true });
      return outcomes(await chat.ended(runId));
    };
    expect(await approveRun()).toEqual(['OK']);
    expect(declared.requests).toHaveLength(1);

    const text = `go: { description: Goes., run: a.mjs, hosts: ["${other.host}"] }`;
    const swap = () => owner.mutate('updateSkill', { id, files: [{ path: 'scripts.yaml', text }] });
    expect(await approveRun(swap)).toEqual(['ERROR']);
    expect(other.requests).toEqual([]);
  });

  it('can be run from the shell if it is not declared', async () => {
    await addSkill(admin, {
      name: 'plain',
      files: [{ path: 'scripts/a.py', text: 'print(6 * 7)' }],
    });
    const { copiedTo } = await useTool(admin, 'skill_run', { name: 'plain' });
    const command = `python3 ${copiedTo}/scripts/a.py`;
    expect(await useTool(admin, 'shell_run', { command })).toMatchObject({ stdout: '42\n' });
  });

  it('converts media with the built-in skill', async () => {
    const frame = Buffer.concat([Buffer.from('P6 33 21 255\n'), Buffer.alloc(33 * 21 * 3, 200)]);
    const { id } = await upload(admin, '封面 1.ppm', frame);
    const input = { file: id, to: 'mp4', maxWidth: 20 };
    const { files } = await useTool(admin, 'skill_run', {
      name: 'media-convert',
      script: 'convert',
      input,
    });
    expect(files).toMatchObject([{ name: '封面 1.mp4' }]);
    expect(await open(admin, files[0].id)).toContain('ftyp');
  });
});
