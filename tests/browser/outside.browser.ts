import { expect } from '@playwright/test';
import { callTool, say } from '#libs/fake-model';
import { KEY, startSmtp, stopFakes } from '../outside/fakes.ts';
import { ask, button, choose, expectAccessible, test, transcript } from './fixtures.ts';

test.afterEach(stopFakes);

test('an admin sets up mail, and approves what an agent wrote', async ({ page, team, model }) => {
  const { settings, received } = await startSmtp();
  const dialog = page.getByRole('dialog');
  await team.addModel();
  await page.goto('/settings/outside');
  await button(page, 'Set up Mail').click();
  await dialog.getByLabel('Encryption').selectOption('Not encrypted');
  await dialog.getByLabel('SMTP server').fill(settings.address);
  await dialog.getByLabel('Send from').fill(settings.sender);
  await dialog.getByLabel('User name').fill(settings.username);
  await dialog.getByLabel('Password').fill('wrong');
  await button(dialog, 'Test connection').click();
  await expect(dialog.getByRole('alert')).toContainText('Wrong password');
  await expectAccessible(page);
  await dialog.getByLabel('Password').fill(KEY);
  await button(dialog, 'Save').click();
  await button(page, 'Test Mail').click();
  await expect(page.getByText('Connected in')).toBeVisible();

  const text = 'Hello,\n\nWe will collect the posters on Friday.';
  const letter = { to: ['orders@example.com'], subject: 'Posters', text };
  model.answers(callTool('mail_send', letter), say('It is sent.'));
  await page.goto('/chats/new');
  await ask(page, 'Tell the printer');
  await expect(transcript(page)).toContainText('We will collect the posters on Friday.');
  await button(page, 'Approve').click();
  await expect(transcript(page)).toContainText('It is sent.');
  expect(received).toMatchObject([{ subject: 'Posters' }]);

  await page.goto('/settings/outside');
  await choose(page, 'Mail', 'Remove');
  await button(dialog, 'Remove').click();
  await expect(button(page, 'Set up Mail')).toBeVisible();
});
