/* oxlint-disable no-empty-pattern -- Playwright reads what a fixture needs from that pattern. */
import { expect } from '@playwright/test';
import { callTools } from '#libs/fake-model';
import {
  ask,
  button,
  expectAccessible,
  heldText,
  MODEL_KEY,
  OWNER,
  test as base,
  titlesIn,
  transcript,
} from './fixtures.ts';
import { startProduct } from './product.ts';

const test = base.extend<{ product: Awaited<ReturnType<typeof startProduct>> }>({
  product: [
    async ({}, use) => {
      const product = await startProduct();
      await use(product);
      await product.stop();
    },
    { timeout: 300_000 },
  ],
  baseURL: ({ product }, use) => use(product.url),
});

const titles = ['Write the post', 'Record a demo', 'Update pricing', 'Brief support', 'Ship it'];

test('from the set-up link to cards on the board and their trace', async ({
  page,
  context,
  product,
  model,
}) => {
  await page.goto(product.setUpLink);
  await page.getByLabel('Your name').fill(OWNER.name);
  await page.getByLabel('Team name').fill('Studio');
  await page.getByLabel('Email').fill(OWNER.email);
  await page.getByLabel('Password').fill(OWNER.password);
  await expectAccessible(page);
  await button(page, 'Create account').click();

  await page.getByRole('button', { name: 'Add a model' }).click();
  await button(page, 'Add model').click();
  await page.getByLabel('Provider').selectOption('openai-compatible');
  await page.getByLabel('Base URL').fill(model.url);
  await page.getByLabel('Model name').fill('fake');
  await page.getByLabel('API key').fill('sk-wrong');
  await button(page, 'Test connection').click();
  await expect(page.getByRole('alert')).toContainText('The provider refused the key');
  await page.getByLabel('API key').fill(MODEL_KEY);
  await button(page, 'Test connection').click();
  await expect(page.getByText('Connected in')).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Save').click();
  await expect(page.getByText('Default', { exact: true })).toBeVisible();

  await button(page, 'New project').click();
  await page.getByLabel('Name', { exact: true }).fill('Launch');
  await button(page, 'Create project').click();
  await page.waitForURL('**/projects/*');
  const projectId = page.url().split('/').at(-1)!;
  const secondTab = await context.newPage();
  await secondTab.goto(page.url());
  await expect(button(secondTab, 'Add card')).toHaveCount(3);

  const answer = heldText(['I planned '], ['five cards.']);
  model.answers(
    callTools(titles.map((title) => ({ name: 'card_create', input: { projectId, title } }))),
    answer.turn,
  );
  await page.bringToFront();
  await button(page, 'Ask agent').click();
  await ask(page, 'plan the launch as five cards');
  await expect(transcript(page).getByText('I planned', { exact: true })).toBeVisible();
  for (const tab of [page, secondTab]) {
    await expect(titlesIn(tab, 'To do')).toHaveCount(5);
    expect((await titlesIn(tab, 'To do').allTextContents()).toSorted()).toEqual(titles.toSorted());
  }
  answer.release();
  await expect(page.getByRole('group', { name: 'Receipt' })).toContainText('5 changes');
  await expect(transcript(page).getByText('I planned five cards.')).toHaveCount(1);
  expect(model.requests.find(({ tools }) => tools.length > 0)!.messages.at(-1)!.text).toContain(
    projectId,
  );
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Open trace' }).click();
  const step = (name: string) => page.getByRole('treeitem').filter({ hasText: name });
  const details = page.getByRole('region', { name: 'Step details' });
  await expect(step('invoke_agent')).toHaveCount(1);
  await expect(step('execute_tool card_create')).toHaveCount(5);
  await expect(step('workspace').first()).toBeVisible();
  await step('Round 1').click();
  await expect(details).toContainText('plan the launch as five cards');
  await page.keyboard.press('j');
  await page.reload();
  await expect(details).toContainText('Write the post');
  await expectAccessible(page);
});
