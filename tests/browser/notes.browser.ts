import { expect, type Page } from '@playwright/test';
import { button, expectAccessible, graphql, OWNER, test } from './fixtures.ts';

const PLAN =
  '# Goals\n\n* Ship on Monday\n* Tell   the press\n\n<aside>Kept</aside>\n\nLast __words__\n';
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const editor = (page: Page) => page.getByRole('textbox', { name: 'Note text' });
const stored = (page: Page, url: string, id: string) =>
  expect.poll(
    async () => (await graphql(page.request, url, `{ note(id: "${id}") { markdown } }`)).markdown,
  );

async function typeAfter(page: Page, text: string, typed: string) {
  await editor(page).getByText(text).click();
  await page.keyboard.press('End');
  await page.keyboard.type(typed);
}

test('two people edit one note, through a lost connection and a closed tab', async ({
  page,
  browser,
  team,
  url,
}) => {
  const { id } = await team.mutate('createNote', { title: 'Plan', markdown: PLAN });
  const { token } = await team.mutate(
    'createInvite',
    { email: `${id}@example.com`, role: 'MEMBER' },
    'token',
  );
  const theirs = await browser.newContext({ baseURL: url });
  await graphql(
    theirs.request,
    url,
    'mutation($input: AcceptInviteInput!) { acceptInvite(input: $input) { user { id } } }',
    { token, name: 'Reviewer', password: OWNER.password },
  );
  const other = await theirs.newPage();
  await Promise.all([page.goto(`/note/${id}`), other.goto(`/note/${id}`)]);
  await expect(page.getByRole('img', { name: 'Reviewer is here' })).toBeVisible();

  await typeAfter(page, 'Last', ' are');
  await typeAfter(other, 'Goals', ' for March');
  await expect(editor(page)).toContainText('Goals for March');
  await page.keyboard.type(' mine');
  const merged = PLAN.replace('Goals', 'Goals for March').replace(
    '__words__',
    '**words are mine**',
  );
  await stored(page, url, id).toBe(merged);
  await expect(editor(other)).toContainText('Last words are mine');

  await theirs.route('**/graphql', (route) => route.abort());
  await typeAfter(other, 'Goals', ' or May');
  await expect(other.getByText('Not saved yet')).toBeVisible();
  await typeAfter(page, 'Goals', ' at last');
  await stored(page, url, id).toContain('at last');
  await other.goto('about:blank');
  await other.close();
  await theirs.unrouteAll();
  await (await theirs.newPage()).goto(`/note/${id}`);
  await expect(editor(page).getByRole('heading')).toHaveText([
    'Goals for March at last',
    'Goals for March or May',
  ]);

  await button(page, 'Versions').click();
  const versions = page.getByRole('dialog').getByLabel('Version', { exact: true });
  await expect(page.getByRole('region', { name: 'What changed' })).toContainText('or May');
  await expectAccessible(page);
  await versions.selectOption({ index: (await versions.locator('option').count()) - 1 });
  await button(page, 'Restore this version').click();
  await stored(page, url, id).toBe(PLAN);
  await expect(editor(page).getByRole('heading')).toHaveText(['Goals']);
  await theirs.close();
});

test('a note is captured, and written with blocks, links and a pasted image', async ({
  page,
  team,
  url,
}) => {
  const card = await team.addCard('Book the venue');
  await page.goto('/notes');
  await expect(page.getByText('No notes yet')).toBeVisible();
  await page.keyboard.press('n');
  await page.getByRole('dialog').getByLabel('Note text').fill('Minutes\nWe met.');
  await page.keyboard.press('ControlOrMeta+Enter');
  await page.getByRole('link', { name: /Minutes/ }).click();
  await typeAfter(page, 'We met.', '\n/task');
  const id = page.url().split('/').at(-1)!;
  const option = (name: string) => page.getByRole('listbox').getByRole('option', { name });
  await expect(page.getByRole('listbox').getByRole('option')).toHaveText(['Task list']);
  await page.keyboard.type('\nSee @venue');
  await option('Book the venue').click();
  await page.keyboard.type('[soon]?\n\n');
  await editor(page).evaluate((element, data) => {
    const clipboardData = new DataTransfer();
    const bytes = Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0));
    clipboardData.items.add(new File([bytes], 'dot.png', { type: 'image/png' }));
    element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  }, PIXEL);
  await expect(editor(page).getByRole('img', { name: 'dot.png' })).toHaveJSProperty(
    'naturalWidth',
    1,
  );
  await page.keyboard.type('\n/table');
  await option('Table').click();
  await page.keyboard.type('Who');
  await page.keyboard.press('Tab');
  await page.keyboard.type('What');
  await stored(page, url, id).toContain('| Who | What |');
  await stored(page, url, id).toContain(
    `We met.\n\n- [ ] See [Book the venue](/card/${card.id}) \\[soon]?\n\n![dot.png](/files/`,
  );

  await button(page, 'Add a tag').click();
  await page.keyboard.type('weekly\n');
  await page.getByRole('combobox', { name: 'Decision' }).selectOption('Accepted');
  await expect(page.getByRole('region', { name: 'Activity' })).toContainText(/accepted/i);
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expectAccessible(page);
  await page.goto('/notes?tag=weekly');
  await expect(page.getByRole('link', { name: /Minutes/ })).toContainText('Accepted');
  await expectAccessible(page);
  await page.goto(`/card/${card.id}`);
  await expect(page.getByRole('region', { name: 'Related' })).toContainText('Minutes');
});
