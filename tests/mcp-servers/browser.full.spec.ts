import { callTool, say } from '#libs/fake-model';
import { expectRefusal } from '#libs/testing';
import { service as sandboxd } from '../../services/sandboxd/src/index.ts';
import { Chat, ofType, outcomes, startRunStack, useStudios } from '../runs/studio.ts';
import { serve } from '../skills/serve.ts';
import { useTool } from '../skills/skills.ts';

let stack;
const { openStudio } = useStudios(() => stack);
const refOf = (page, element) => new RegExp(`${element}.*?\\[ref=(\\w+)]`).exec(page)[1];
const switchOn = (admin) =>
  admin.mutate('setBrowserSettings', { enabled: true, hosts: [] }, 'enabled');

function serveShop(elsewhere) {
  return serve((request, response) => {
    const query = new URL(request.url, 'http://shop').searchParams;
    response.setHeader('content-type', 'text/html; charset=utf-8');
    if (query.has('name'))
      return response.end(`<h1>${query.get('name')}: ${query.get('size')}</h1>`);
    return response.end(`<body><form><input name=name aria-label=Name>
      <select name=size aria-label=Size><option>Small<option>Large</select><button>Order</button></form>
      <img src="${elsewhere}/pixel" alt=""><script>document.body.append('由脚本' + '写入')</script>`);
  });
}

beforeAll(async () => {
  stack = await startRunStack();
  await stack.start(sandboxd);
});
afterAll(() => stack.stop());

it('fills in a form on a page, and reaches no host that was not named', async () => {
  using tracker = await serve((_, response) => response.end());
  using shop = await serveShop(tracker.url);
  const admin = await stack.newTeam();
  const browse = (action, more = {}) => useTool(admin, 'browser_use', { action, ...more });
  await expectRefusal(browse('open', { url: shop.url }), 'FORBIDDEN', 'switch it on');
  await switchOn(admin);
  await expectRefusal(browse('open', { url: 'file:///workspace' }), 'INVALID', 'http');

  const page = await browse('open', { url: shop.url });
  expect(page).toContain('由脚本写入');
  expect(page).toContain(`Blocked: ${tracker.host}.`);
  await browse('type', { ref: refOf(page, 'textbox'), text: '张伟' });
  await browse('select', { ref: refOf(page, 'combobox'), text: 'Large' });
  expect(await browse('click', { ref: refOf(page, 'button') })).toContain('张伟: Large');
  const { files } = await browse('screenshot');
  const picture = await admin.fetch(`/files/${files[0].id}`);
  expect(picture.headers.get('content-type')).toBe('image/png');
  await expectRefusal(browse('click', { ref: 'e999' }), 'INVALID', 'e999');
  expect(await browse('back')).toContain('Order');
  expect(tracker.requests).toEqual([]);

  await browse('open', { url: `${shop.url}/again`, hosts: [tracker.host] });
  expect(tracker.requests).not.toEqual([]);
}, 600_000);

it('goes on after a dialog and after a file chooser', async () => {
  using site = await serve((_, response) => {
    response.setHeader('content-type', 'text/html');
    response.end(`<button onclick="this.textContent = 'Said ' + confirm('Sure?')">Ask</button>
      <input type=file aria-label=Attach>`);
  });
  const admin = await stack.newTeam();
  await switchOn(admin);
  const browse = (action, more = {}) => useTool(admin, 'browser_use', { action, ...more });
  const page = await browse('open', { url: site.url });
  expect(await browse('click', { ref: refOf(page, 'Ask') })).toMatch(/Sure\?.*accept and dismiss/);
  const answered = await browse('accept');
  expect(answered).toContain('Said true');
  await browse('click', { ref: refOf(answered, 'Attach') });
  expect(await browse('read')).toContain('Said true');
}, 600_000);

it('gives each conversation its own, and asks before it leaves what the person named', async () => {
  using tracker = await serve((_, response) => response.end());
  using shop = await serveShop(tracker.url);
  const { owner, fake, chat } = await openStudio();
  await switchOn(owner);
  const ended = async (asker, text) => {
    const id = await asker.send(text);
    await asker.follow(id).ended;
    return asker.run(id);
  };
  fake.script(callTool('browser_use', { action: 'open', url: shop.url }), say('Open.'));
  expect(outcomes(await ended(chat, `Look at ${shop.url}`))).toEqual(['OK']);
  fake.script(callTool('browser_use', { action: 'open', url: tracker.url }));
  expect((await chat.ask('Go on')).pendingApprovals[0].description).toContain(tracker.host);
  expect(tracker.requests).toEqual([]);

  fake.script(callTool('browser_use', { action: 'read' }), say('Blank.'));
  const { events } = await ended(new Chat(owner), 'What is open?');
  expect(ofType(events, 'ToolFinished')[0].output).toContain('about:blank');
}, 600_000);
