import { expect } from '@playwright/test';
import { callTool, say } from '#libs/fake-model';
import { button, choose, column, expectAccessible, heldText, test, titlesIn } from './fixtures.ts';

test('an agent works a card from assignment to review', async ({ page, team, model }) => {
  await team.addModel();
  const card = await team.addCard('Write the post');
  const old = await team.mutate('createProject', { name: 'Old drafts' });
  const held = heldText(['The post '], ['is written.']);
  model.answers(
    callTool('person_ask', { question: 'Which tone?', choices: ['Warm', 'Dry'] }),
    callTool('project_delete', { id: old.id }),
    held.turn,
  );
  const onBoard = page.locator(`[data-card="${card.id}"]`);
  const pane = page.getByRole('complementary');
  const work = page.getByRole('region', { name: 'Rook’s work' });

  await page.goto(`${team.board}?card=${card.id}`);
  await pane.getByLabel('Assignee', { exact: true }).selectOption('Rook (agent)');
  await expect(onBoard).toContainText('Waiting');
  await expect(page.getByRole('link', { name: 'Inbox 1 unread' })).toBeVisible();
  await expectAccessible(page);
  await button(work, 'Warm').click();
  await button(work, 'Approve').click();
  await expect(work).toContainText('The post');
  await expect(onBoard).toContainText('Working');
  held.release();

  await expect(titlesIn(page, 'Review')).toHaveText(['Write the post']);
  await expect(column(page, 'Review')).not.toContainText('Working');
  await expect(work).toContainText('Finished');
  await expect(pane).toContainText('The post is written.');

  await page.getByRole('link', { name: /^Home/ }).click();
  await expect(page.getByRole('region', { name: 'Since your last visit' })).toContainText(
    'Rook moved Write the post',
  );
  await page.getByRole('link', { name: 'Inbox 1 unread' }).click();
  await page.getByRole('link', { name: /Rook has finished · The post is written/ }).click();
  await expect(work).toBeVisible();
  await expect(page.getByRole('link', { name: 'Inbox', exact: true })).toBeVisible();
  await expectAccessible(page);
});

test('a schedule is made, run, paused and put back, in words', async ({ page, team, model }) => {
  await team.addModel();
  model.answers(say('Nothing is overdue.'));
  await page.goto('/schedules');
  await button(page, 'New schedule').last().click();
  await page.getByLabel('Title').fill('Overdue cards');
  await page.getByLabel('What happens').selectOption('prompt');
  await page.getByLabel('Prompt').fill('List what is overdue.');
  await page.getByLabel('Repeat').selectOption('cron');
  await page.getByLabel('Minute, hour').fill('0 9 29 2 *');
  await expect(page.getByRole('status', { name: 'Next times' })).toContainText(/Feb 29.* at 9:00/);
  await expectAccessible(page);
  await button(page, 'Create').click();

  await page.getByRole('link', { name: /Overdue cards.*only in February/ }).click();
  await button(page, 'Run now').click();
  await expect(page.getByRole('region', { name: 'History' })).toContainText('Done');
  await page.getByRole('link', { name: 'Open chat' }).click();
  await expect(page.getByRole('log')).toContainText('Nothing is overdue.');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('log')).toBeHidden();
  await choose(page, 'Overdue cards', 'Pause');
  await expect(page.getByRole('main')).toContainText('Paused');
  await expectAccessible(page);

  await choose(page, 'Overdue cards', 'Delete');
  await expect(page.getByRole('main')).toContainText('Nothing is scheduled');
  await button(page, 'Undo').click();
  await expect(page.getByRole('main')).toContainText('Paused');
  await team.mutate('updateProfile', { locale: 'zh-CN' }, 'locale');
  await page.reload();
  await expect(page.getByRole('main')).toContainText(/二月.*已暂停/);
});
