import { expect, type Page } from '@playwright/test';
import { button, choose, column, expectAccessible, test, titlesIn } from './fixtures.ts';

const card = (page: Page, title: string) => page.locator('[data-card]', { hasText: title });
const titles = (page: Page) => page.locator('[data-card] > a');
const link = (page: Page, name: string) => page.getByRole('link', { name, exact: true });

test('a card is filled in on its pane, and another tab and Home follow', async ({ page, team }) => {
  await team.addCard('Pay');
  const otherTab = await page.context().newPage();
  await otherTab.goto('/card/lau-1');
  await page.goto(team.board);
  await link(page, 'Pay').click();
  const pane = page.getByRole('complementary');
  await pane.getByLabel('Assignee', { exact: true }).selectOption('Team Owner');
  await pane.getByLabel('Priority', { exact: true }).selectOption('Urgent');
  await pane.getByLabel('Due', { exact: true }).fill('2020-03-01');
  await button(pane, 'Add label').click();
  await page.keyboard.type('money\n');
  await button(pane, 'Add item').click();
  await page.keyboard.type('Check the sum\nSend it\n');
  await pane.getByRole('checkbox', { name: 'Check the sum' }).check();
  await pane.getByLabel('Your comment').pressSequentially('**Ask** @own\nfirst');
  await button(pane, 'Comment').click();

  await expect(otherTab.getByRole('article')).toContainText('Ask @Team Owner first');
  await expect(otherTab.getByRole('checkbox', { name: 'Check the sum' })).toBeChecked();
  await expect(card(otherTab, 'Pay')).toContainText(/LAU-1.*money.*1\/2/);
  await expectAccessible(page);
  await otherTab.goto('/');
  await expect(column(otherTab, 'My cards due')).toContainText('Pay');
  await pane.getByLabel('Column', { exact: true }).selectOption('Done');
  await expect(column(otherTab, 'My cards due')).not.toContainText('Pay');
});

test('selected cards are dragged, changed and deleted together', async ({ page, team }) => {
  for (const title of ['One', 'Two', 'Three', 'Four']) await team.addCard(title);
  await page.goto(team.board);
  await link(page, 'Two').click({ modifiers: ['ControlOrMeta'] });
  await link(page, 'Four').click({ modifiers: ['Shift'] });
  await card(page, 'Three').dragTo(column(page, 'Doing'), { steps: 4 });
  await expect(titlesIn(page, 'Doing')).toHaveText(['Two', 'Three', 'Four']);
  const bar = page.getByRole('toolbar', { name: 'Selected cards' });
  await bar.getByLabel('Priority').selectOption('High');
  await button(page, 'Ask agent').click();
  await expect(page.getByRole('complementary')).toContainText('3 selected');
  await button(page, 'Ask agent').click();
  await button(bar, 'Delete').click();
  await expect(titles(page)).toHaveText(['One']);
  await button(page, 'Undo').click();
  await page.getByLabel('Group by column').selectOption('Group by priority');
  await expect(titlesIn(page, 'High')).toHaveText(['Two', 'Three', 'Four']);
  await card(page, 'One').dragTo(column(page, 'Low'), { steps: 4 });
  await expect(titlesIn(page, 'Low')).toHaveText(['One']);
});

test('the list is filtered, sorted and worked by keyboard, and its URL keeps it so', async ({
  page,
  team,
}) => {
  await team.addCard('Late', { dueOn: '2027-03-09', labels: ['bug'] });
  await team.addCard('Other');
  await team.addCard('Soon', { dueOn: '2027-03-01', labels: ['bug'] });
  await page.goto(team.board);
  await button(page, 'List view').click();
  await card(page, 'Other').dragTo(card(page, 'Late'), {
    targetPosition: { x: 300, y: 4 },
    steps: 4,
  });
  await expect(titles(page)).toHaveText(['Other', 'Late', 'Soon']);
  await page.getByLabel('Any label').selectOption('bug');
  await page.getByLabel('Sort by hand').selectOption('Sort by due day');
  await page.reload();
  await expect(titles(page)).toHaveText(['Soon', 'Late']);
  await page.keyboard.press('j');
  await expect(link(page, 'Soon')).toBeFocused();
  await page.keyboard.press('x');
  await expect(page.getByText('1 selected')).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press('c');
  await page.getByLabel('Card title').pressSequentially('New\n');
  await expect(card(page, 'New')).toContainText(/LAU-4.*bug/);
  await page.getByLabel('Filter cards').fill('no such words');
  await button(page, 'Show all cards').click();
  await expect(titles(page)).toHaveCount(4);
});

test('a project takes a new key, and is archived and brought back', async ({ page, team }) => {
  await team.addCard('One');
  await page.goto(team.board);
  await choose(page, 'Launch', 'Key, stage and dates');
  await page.getByLabel('Key', { exact: true }).fill('web');
  await button(page, 'Save').click();
  await expect(card(page, 'One')).toContainText('WEB-1');
  await choose(page, 'Launch', 'Archive');
  await expect(button(page, 'Add card')).toHaveCount(0);
  await page.getByRole('main').getByRole('link', { name: 'Projects' }).click();
  await button(page, 'Archived').click();
  await page.getByRole('main').getByRole('link', { name: 'Launch' }).click();
  await choose(page, 'Launch', 'Unarchive');
  await expect(button(page, 'Add card')).toHaveCount(3);
});

for (const timeZone of ['Asia/Shanghai', 'Pacific/Auckland']) {
  test.describe(timeZone, () => {
    test.use({ timezoneId: timeZone });

    test('a due day does not shift', async ({ page, team }) => {
      await team.mutate('updateProfile', { timeZone }, 'locale');
      await team.addCard('Pay', { dueOn: '2027-03-01' });
      await page.goto(team.board);
      await expect(card(page, 'Pay').locator('time')).toHaveText(/^Mar 1\b/);
    });
  });
}
