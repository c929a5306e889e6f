import { expect } from '@playwright/test';
import { callTool, fail, say } from '#libs/fake-model';
import { hexId, otlpRequest, otlpSpan } from '../loopscope/outside.ts';
import { button, expectAccessible, test } from './fixtures.ts';

test('runs are listed live, filtered, walked by keyboard and summed', async ({
  page,
  team,
  model,
}) => {
  await team.addModel();
  const rows = page.locator('[data-row]');
  await page.goto('/loopscope');
  await expect(page.getByText('No runs yet')).toBeVisible();
  model.answers(
    callTool('card_create', { projectId: team.projectId, title: 'Post' }),
    say('Added.'),
    fail(401),
  );
  await team.mutate('sendMessage', { text: 'Add a card' }, 'run { id }');
  await expect(rows).toContainText(['Done']);
  await team.mutate('sendMessage', { text: 'And another' }, 'run { id }');
  await expect(rows).toContainText(['Failed', 'Done']);

  await page.getByLabel('Status').selectOption('FAILED');
  await page.reload();
  await expect(rows).toContainText(['And another']);
  await expect(rows).toHaveCount(1);

  await page.getByRole('link', { name: 'Dashboards' }).click();
  await expect(page.getByRole('region', { name: 'By agent' }).getByRole('cell').first()).toHaveText(
    '2',
  );
  await expectAccessible(page);
  await page.getByRole('link', { name: 'card_create' }).click();
  await expect(rows).toHaveCount(1);
  await page.keyboard.press('j');
  await page.keyboard.press('Enter');

  await expect(page.getByRole('region', { name: 'Where the time went' })).toContainText('Tools');
  const selected = page.getByRole('treeitem', { selected: true });
  await page.getByRole('treeitem').filter({ hasText: 'Round 1' }).click();
  await page.keyboard.press('j');
  await expect(selected).toContainText('execute_tool card_create');
  await page.reload();
  await expect(selected).toContainText('execute_tool card_create');
  await page.keyboard.press('ArrowLeft');
  await expect(selected).toHaveAttribute('aria-expanded', 'false');
});

test("an outside agent's long trace is sent with a new token, and opens", async ({
  page,
  team,
  request,
}) => {
  await page.goto(team.board);
  await page.getByRole('link', { name: 'LoopScope' }).click();
  await page.getByRole('link', { name: 'Outside agents' }).click();
  await button(page, 'New token').click();
  await page.getByLabel('Name').fill('Support bot');
  await button(page, 'Create token').click();
  const [secret] = /rkc_\S+/.exec(await page.locator('pre').innerText())!;
  const traceId = hexId(16);
  const ids = Array.from({ length: 5000 }, () => hexId(8));
  const spans = ids.map((spanId, at) =>
    otlpSpan({ traceId, spanId, parentSpanId: ids[at - 1], name: `step ${at}` }),
  );
  const headers = { authorization: `Bearer ${secret}`, 'content-type': 'application/json' };
  await expect(await request.post('/v1/traces', { headers, data: otlpRequest(spans) })).toBeOK();

  await page.goto('/loopscope');
  await page.getByRole('link', { name: 'step 0' }).click();
  await expect(page.getByRole('treeitem').first()).toContainText('step 0');
  await page.keyboard.press('End');
  await expect(page.getByRole('treeitem', { selected: true })).toContainText('step 4999');
  expect(await page.getByRole('treeitem').count()).toBeLessThan(100);
});
