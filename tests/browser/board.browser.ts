import { expect } from '@playwright/test';
import { button, choose, column, test, titlesIn } from './fixtures.ts';

test('cards move by drag, menu and keyboard, and stay where they were put', async ({
  page,
  team,
}) => {
  for (const title of ['One', 'Two', 'Three']) await team.addCard(title);
  await page.goto(team.board);
  const card = (title: string) => page.locator('[data-card]', { hasText: title });
  await card('Three').dragTo(card('One'), { targetPosition: { x: 40, y: 4 }, steps: 4 });
  await expect(titlesIn(page, 'To do')).toHaveText(['Three', 'One', 'Two']);
  await card('One').dragTo(column(page, 'Doing'), { steps: 4 });
  await expect(titlesIn(page, 'Doing')).toHaveText(['One']);
  await choose(page, 'Two', 'Move to Doing');
  await expect(page.getByRole('menu')).toHaveCount(0);

  const otherTab = await page.context().newPage();
  await otherTab.goto(team.board);
  await expect(titlesIn(otherTab, 'Doing')).toHaveText(['One', 'Two']);
  await otherTab.getByRole('link', { name: 'Two' }).press('Shift+ArrowUp');
  await expect(titlesIn(page, 'Doing')).toHaveText(['Two', 'One']);
  await expect(titlesIn(page, 'To do')).toHaveText(['Three']);
});

test('a deleted card comes back with Undo', async ({ page, team }) => {
  await team.addCard('Keep me');
  await page.goto(team.board);
  await choose(page, 'Keep me', 'Delete');
  await expect(titlesIn(page, 'To do')).toHaveCount(0);
  await button(page, 'Undo').click();
  await expect(titlesIn(page, 'To do')).toHaveText(['Keep me']);
});

test('a refused edit is put back, with the reason', async ({ page, team }) => {
  await team.addCard('Short');
  await page.goto(team.board);
  await choose(page, 'Short', 'Rename');
  await page.getByLabel('Card title').fill('x'.repeat(5000));
  await page.keyboard.press('Enter');
  await expect(page.getByText('That is too large')).toBeVisible();
  await expect(titlesIn(page, 'To do')).toHaveText(['Short']);
});

test('the board catches up after a lost connection', async ({ page, team }) => {
  let isOnline = true;
  const sockets: { close: () => Promise<void> }[] = [];
  await page.routeWebSocket('**/graphql', async (socket) => {
    if (isOnline) sockets.push(socket, socket.connectToServer());
    else await socket.close();
  });
  await page.goto(team.board);
  await expect(column(page, 'To do')).toBeVisible();
  await expect.poll(() => sockets.length).toBeGreaterThan(0);
  isOnline = false;
  for (const socket of sockets) await socket.close();
  await expect(page.getByText('Reconnecting…')).toBeVisible();
  await team.addCard('Made meanwhile');
  isOnline = true;
  await expect(titlesIn(page, 'To do')).toHaveText(['Made meanwhile']);
});

test.describe('west of UTC', () => {
  test.use({ timezoneId: 'America/Los_Angeles' });

  test('a link opens a card on its board, and its due day does not shift', async ({
    page,
    team,
  }) => {
    const { id } = await team.addCard('Pay', { dueOn: '2027-03-01' });
    await page.goto(`/card/${id}`);
    await expect(page).toHaveURL(`${team.board}?card=${id}`);
    await expect(column(page, 'To do').locator('time')).toHaveText(/^Mar 1\b/);
    await page.getByRole('complementary').getByLabel('Due', { exact: true }).fill('2027-04-01');
    await expect(column(page, 'To do').locator('time')).toHaveText(/^Apr 1\b/);
  });
});

test('columns are added, moved and deleted, and a project is made private', async ({
  page,
  team,
}) => {
  const names = page.getByRole('main').getByRole('heading', { level: 2 });
  await page.goto(team.board);
  await button(page, 'Add column').click();
  await page.getByLabel('Column name').fill('Review');
  await page.keyboard.press('Enter');
  await expect(column(page, 'Review')).not.toHaveAttribute('inert');
  await choose(page, 'Review', 'Move left');
  await choose(page, 'Doing', 'Delete column');
  await expect(names).toHaveText(['To do', 'Review', 'Done']);
  await button(page, 'Undo').click();
  await expect(names).toHaveText(['To do', 'Doing', 'Review', 'Done']);
  await choose(page, 'Launch', 'Visibility and members');
  await page.getByLabel('Who can see it').selectOption('PRIVATE');
  await button(page, 'Save').click();
  await expect(page.getByRole('main').getByText('Private')).toBeVisible();
});

test('a board longer than a page is read whole, and only part of it is drawn', async ({
  page,
  team,
}) => {
  for (let number = 1; number <= 520; number++) await team.addCard(`Card ${number}`);
  await page.goto(team.board);
  await expect(column(page, 'To do').getByText('520', { exact: true })).toBeVisible();
  expect(await titlesIn(page, 'To do').count()).toBeLessThan(60);
});
