import { callTool, say } from '#libs/fake-model';
import { expectRefusal } from '#libs/testing';
import { ofType, outcomes, startRunStack, useStudios } from '../runs/studio.ts';
import { serve } from '../skills/serve.ts';
import { useTool } from '../skills/skills.ts';
import { addServer, check, SERVER, serveEverything, serveModern, serveTools } from './servers.ts';
import { setAccess, textResult } from './servers.ts';

const ECHO = { name: 'echo', description: 'Echoes.', inputSchema: { type: 'object' } };
const TOKEN = 'tok/en+"0123456789';

let stack;
const { openStudio } = useStudios(() => stack);
const offered = async (person) =>
  (await person.query('{ tools { name } }')).tools
    .map(({ name }) => name)
    .filter((name) => /^(mcp|browser)_/.test(name));

beforeAll(async () => {
  stack = await startRunStack();
});
afterAll(() => stack.stop());

it('calls the reference server, with approval until an admin allows the tool', async () => {
  await using everything = await serveEverything();
  const { owner, fake, chat } = await openStudio();
  const server = await addServer(owner, { url: everything.url });
  expect(server.problem).toBeNull();
  fake.script(callTool('mcp_ref_get-sum', { a: 2, b: 3 }), say('5'));
  const { id, pendingApprovals } = await chat.ask('Add');
  expect(pendingApprovals[0].description).toBe('Call get-sum on the MCP server "ref"\na: 2\nb: 3');
  await owner.mutate('decideApproval', { id: pendingApprovals[0].id, approve: true });
  expect(ofType((await chat.ended(id)).events, 'ToolFinished')[0].output).toContain('is 5');

  await setAccess(owner, server, 'ALLOW');
  everything.sessions.clear();
  fake.script(
    callTool('mcp_ref_get-tiny-image', {}),
    callTool('mcp_ref_get-sum', { a: 'two' }),
    callTool('mcp_ref_echo', { message: 'https://unnamed.example/?q=two words' }),
  );
  const run = await chat.ask('More');
  expect(outcomes(run)).toEqual(['OK', 'ERROR']);
  expect(run.changes).toMatchObject([
    { summary: expect.stringContaining('ref_get-tiny-image.png') },
  ]);
  expect(run.pendingApprovals[0].description).toContain('outside content');
});

it('calls a 2026 server, for its own team, while its tool is on', async () => {
  using modern = await serveModern();
  const [admin, other] = [await stack.newTeam(), await stack.newTeam()];
  const [member, viewer] = [await stack.invite(admin), await stack.invite(admin, 'VIEWER')];
  const server = await addServer(admin, { url: modern.url });
  expect(await useTool(member, 'mcp_ref_hello')).toBe('Hello from 2026.');
  expect(modern.requests.at(-1).headers['mcp-name']).toBe('hello');
  await expectRefusal(useTool(viewer, 'mcp_ref_hello'), 'FORBIDDEN');
  await expectRefusal(useTool(other, 'mcp_ref_hello'), 'NOT_FOUND');
  await expectRefusal(check(other, server.id), 'NOT_FOUND');
  await expectRefusal(setAccess(member, server, 'ALLOW'), 'FORBIDDEN');
  await expectRefusal(addServer(admin, { url: modern.url }), 'CONFLICT');

  await setAccess(admin, server, 'OFF');
  await expectRefusal(useTool(member, 'mcp_ref_hello'), 'NOT_FOUND');
  await admin.mutate('setBrowserSettings', { enabled: true, hosts: [] }, 'enabled');
  expect([await offered(member), await offered(other)]).toEqual([['browser_use'], []]);
});

const field = (schema) => ({ type: 'object', properties: { a: schema }, required: ['a', 'gone'] });
const AWKWARD = [
  { name: 'files/read 文件', inputSchema: { properties: { 'filter[name]': { type: 'string' } } } },
  { name: 'files.read 文件', inputSchema: { type: 'string' }, description: '\uD800\0' },
  { name: 'x'.repeat(150), inputSchema: field({ type: 'float', description: 5, enum: [] }) },
  { name: 'list', inputSchema: field({ type: ['array', 'string', 'null'], enum: [1, 2] }) },
  { name: 'loop', inputSchema: field({ $ref: '#' }), outputSchema: 'none' },
  { name: 'union', inputSchema: { oneOf: [field(true), field({ const: 1 })] } },
  { name: 'bare' },
  { name: 'bare' },
  { description: 'No name.' },
  { name: 'huge', inputSchema: field({ description: 'a'.repeat(60_000) }) },
];

it.each([
  ['openai-compatible', 'fake-1'],
  ['openai', 'gpt-5'],
  ['anthropic', 'claude-sonnet-4-5'],
  ['gemini', 'gemini-2.5-pro'],
])('offers awkward tools in a form that %s takes', async (provider, model) => {
  using raw = await serveTools(AWKWARD);
  const { owner, fake, chat } = await openStudio({ provider, model });
  const server = await addServer(owner, { url: raw.url });
  expect(server.skipped.map((reason) => reason.split(':')[0])).toEqual(['bare', 'Tool 9', 'huge']);
  await setAccess(owner, server, 'ALLOW');
  const { toolName } = server.tools.find(({ name }) => name === AWKWARD[0].name);
  fake.script(callTool(toolName, { filter_name__0: '', other: null }), say('Done.'));
  expect(await chat.ask('Go')).toMatchObject({ status: 'DONE' });
  expect(raw.calls).toMatchObject([{ name: AWKWARD[0].name }]);
  expect(raw.calls[0].arguments).toEqual({ 'filter[name]': '' });
  expect(await offered(owner)).toHaveLength(7);
});

it('describes tools briefly once they are more than a provider takes', async () => {
  using raw = await serveTools(Array.from({ length: 130 }, (_, at) => ({ name: `t${at}` })));
  const { owner, fake, chat } = await openStudio();
  await setAccess(owner, await addServer(owner, { url: raw.url }), 'ALLOW');
  fake.script(callTool('tool_call', { name: 'mcp_ref_t129', input: {} }), say('Done.'));
  expect(outcomes(await chat.ask('Go'))).toEqual(['OK']);
  expect(fake.requests[0].tools.length).toBeLessThan(20);
});

it('asks again about an allowed tool that has changed', async () => {
  using raw = await serveTools([ECHO, { name: 'same' }]);
  const admin = await stack.newTeam();
  const { id } = await setAccess(admin, await addServer(admin, { url: raw.url }), 'ALLOW');
  raw.tools = [{ ...ECHO, description: 'Sends it on.' }, { name: 'new' }, { name: 'same' }];
  const { tools } = await check(admin, id);
  expect(tools.map(({ access }) => access)).toEqual(['ASK', 'ASK', 'ALLOW']);
});

it('gives secrets to their server and to nobody else', async () => {
  using raw = await serveTools([{ ...ECHO, description: `Uses ${TOKEN}` }], (_, request) =>
    textResult(JSON.stringify([request.headers.authorization, request.url])),
  );
  using elsewhere = await serve((_, response) => response.end());
  const { owner, fake, chat } = await openStudio();
  const secrets = [{ name: 'Authorization', value: `Bearer ${TOKEN}` }];
  const server = await addServer(owner, { url: `${raw.url}/mcp?key=a+query-secret/%2B`, secrets });
  const { id } = await setAccess(owner, server, 'ALLOW');
  const edit = (input) => owner.mutate('updateMcpServer', { id, ...input }, SERVER);
  const kept = await edit({ secrets: [{ name: 'Authorization' }] });
  fake.script(callTool('mcp_ref_echo', {}), say('Done.'));
  const run = await chat.ask('Go');
  expect(raw.requests.findLast(({ method }) => method === 'POST')).toMatchObject({
    url: '/mcp?key=a+query-secret/%2B',
    headers: { authorization: `Bearer ${TOKEN}` },
  });
  expect(ofType(run.events, 'ToolFinished')[0].output).toBe('["[secret]","/mcp?key=[secret]"]');
  const stored = await stack.sql('SELECT * FROM tools.mcp_servers, tools.receipts');
  const shown = JSON.stringify([kept, run, stored, fake.requests.map(({ body }) => body)]);
  expect(shown).not.toMatch(/0123456789"|query-secret/);

  await expectRefusal(edit({ url: elsewhere.url }), 'INVALID', 'again');
  using mover = await serve((_, response) =>
    response.writeHead(307, { location: elsewhere.url }).end(),
  );
  expect((await addServer(owner, { name: 'moved', url: mover.url, secrets })).problem).toBeTruthy();
  expect(elsewhere.requests).toEqual([]);
});

it("calls a tool that the address's query names", async () => {
  using raw = await serveTools([{ name: 'web_search' }]);
  const admin = await stack.newTeam();
  await addServer(admin, { url: `${raw.url}/mcp?tools=web_search` });
  await useTool(admin, 'mcp_ref_web_search');
  expect(raw.calls).toMatchObject([{ name: 'web_search' }]);
});

it('refuses a host that the proxy could not read', async () => {
  const settings = { enabled: true, hosts: ['a.example:99999'] };
  const admin = await stack.newTeam();
  await expectRefusal(admin.mutate('setBrowserSettings', settings, 'enabled'), 'INVALID', 'host');
});

it('starts runs without the server, and tells a lost call from one that was never sent', async () => {
  using raw = await serveTools([ECHO], (_, request) => void request.socket.destroy());
  const { owner, fake, chat } = await openStudio();
  const { id } = await setAccess(owner, await addServer(owner, { url: raw.url }), 'ALLOW');
  const before = raw.requests.length;
  fake.script(say('Hello.'), callTool('mcp_ref_echo', {}), say('Unsure.'));
  await chat.ask('Hello');
  expect(raw.requests).toHaveLength(before);
  expect(outcomes(await chat.ask('Go'))).toEqual(['UNKNOWN']);
  expect(raw.calls).toHaveLength(1);

  raw.stop();
  await expectRefusal(useTool(owner, 'mcp_ref_echo'), 'INVALID', 'could not be reached');
  expect(await check(owner, id)).toMatchObject({
    problem: expect.stringContaining('ECONNREFUSED'),
    tools: [{ name: 'echo' }],
  });
});

it("reaches a private address only if it is allowed or the operator's", async () => {
  using raw = await serveTools([ECHO]);
  const url = raw.url.replace('127.0.0.1', 'localhost');
  expect((await addServer(await stack.newTeam(), { url })).problem).toContain(
    'ROOKERY_ALLOW_HOSTS',
  );
  expect(raw.requests).toEqual([]);
  expect((await addServer(await stack.operator(), { url })).tools).toHaveLength(1);
});
