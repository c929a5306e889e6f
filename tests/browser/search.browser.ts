import { expect, type Page } from '@playwright/test';
import { button, expectAccessible, graphql, MODEL_KEY, test } from './fixtures.ts';

const marked = (page: Page) =>
  page.evaluate(() => {
    const [range] = CSS.highlights.get('passage') ?? [];
    if (!(range instanceof Range)) return null;
    const { top } = range.getBoundingClientRect();
    return { text: range.toString(), isInView: top > 0 && top < innerHeight };
  });

test('finds a passage from the command menu or the page, and marks it at its source', async ({
  page,
  team,
  url,
  model,
}) => {
  const filler = Array.from({ length: 120 }, (_, at) => `Line ${at} of nothing much.`);
  await team.mutate('createNote', {
    title: 'Suppliers',
    markdown: [...filler, '下周三和**供应商**核对合同'].join('\n\n'),
  });
  await team.addCard('Sign the contract', { description: 'Ask the supplier about 合同 terms.' });
  const messages = ['The supplier wants a lighthouse', ...filler].map((text) => ({
    role: 'user',
    author: 'Buyer',
    text,
  }));
  const uploaded = await page.request.post('/files?name=chats.json', {
    data: Buffer.from(JSON.stringify({ conversations: [{ title: 'Purchasing', messages }] })),
    headers: { origin: url },
  });
  await graphql(
    page.request,
    url,
    `mutation { startImport(fileId: "${(await uploaded.json()).id}") { id } }`,
  );
  const count = async () =>
    (
      await graphql(
        page.request,
        url,
        '{ search(query: "supplier", kinds: [NOTE, CARD, MESSAGE]) { id } }',
      )
    ).length;
  await expect.poll(count).toBe(3);
  await expect.poll(() => graphql(page.request, url, '{ searchBacklog }')).toBe(0);

  await page.goto('/');
  await page.getByRole('button', { name: /^Search/ }).click();
  await page.getByRole('combobox').fill('供应商');
  await expect(page.getByRole('option', { name: /Suppliers/, selected: true })).toBeVisible();
  await page.keyboard.press('Enter');
  await expect
    .poll(() => marked(page))
    .toEqual({ text: expect.stringContaining('供应商核对合同'), isInView: true });

  await page.goto('/search?q=supplier');
  const hits = page.getByRole('list', { name: 'Results' }).getByRole('link');
  await expect(hits).toHaveCount(3);
  await expectAccessible(page);
  await hits.filter({ hasText: 'Sign the contract' }).click();
  await expect
    .poll(() => marked(page))
    .toMatchObject({ text: 'Ask the supplier about 合同 terms' });
  await page.goBack();
  await page.getByRole('combobox', { name: 'Kind' }).selectOption('Message');
  await expect(hits).toHaveCount(1);
  await hits.click();
  await expect
    .poll(() => marked(page))
    .toEqual({ text: 'The supplier wants a lighthouse', isInView: true });

  await page.goto('/settings/models');
  await button(page, 'Set up').click();
  await page.getByLabel('Base URL').fill(model.url);
  await page.getByLabel('API key').fill(MODEL_KEY);
  await page.getByLabel('Model name').fill('fake-embedder');
  await button(page, 'Save').click();
  await expect(page.getByText(/^(\d+) of \1 passages embedded$/)).toBeVisible();
});
