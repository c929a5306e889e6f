import { expect, type Page } from '@playwright/test';
import { say } from '#libs/fake-model';
import { startFeishu } from '../channels/fakes/feishu.ts';
import { startWechat } from '../channels/fakes/wechat.ts';
import { button, expectAccessible, graphql, test, transcript } from './fixtures.ts';

test.beforeEach(({ team }) => team.addModel());

async function openGuide(page: Page, platform: string, address: string) {
  await page.goto('/settings/channels');
  await page
    .getByRole('region', { name: 'Add a bot' })
    .getByText(platform, { exact: true })
    .click();
  await page.getByText('More settings').click();
  await page.getByLabel('Platform address').fill(address);
}

test('an admin adds a bot, links an account, and attaches a project to a group', async ({
  page,
  model,
  url,
}) => {
  const feishu = await startFeishu();
  const dialog = page.getByRole('dialog').filter({ hasNotText: /Saved|Queued/ });
  await openGuide(page, 'Feishu', feishu.settings.baseUrl);
  await page.getByLabel('App ID').fill(feishu.settings.appId);
  await page.getByLabel('App Secret').fill('wrong');
  await button(page, 'Connect').click();
  await expect(page.getByRole('alert')).toContainText('cannot connect');
  await page.getByLabel('App Secret').fill(feishu.settings.appSecret);
  await button(page, 'Save').click();
  await expect(page.getByText('Connected', { exact: true })).toBeVisible();
  await expect(page.getByLabel('App Secret')).toBeEmpty();

  await button(page, 'Link an account').click();
  const command = await dialog.locator('code').innerText();
  await feishu.say({ id: '1', from: 'owner', text: command });
  await expect(dialog).toContainText('Your account is linked.');
  await button(dialog, 'Close').click();
  await button(page, 'Send a test message').click();
  const deliveries = page.getByRole('region', { name: 'Recent deliveries' });
  await expect(deliveries).toContainText(/Test message.{1,20}Sent to Feishu/);

  model.answers(say('Hello, all.'));
  await feishu.say({ id: '2', from: 'owner', group: 'suppliers', mention: true, text: 'Hello' });
  const groups = page.getByRole('region', { name: 'Groups' });
  await groups.getByRole('button').click();
  await dialog.getByLabel('Launch').check();
  await button(dialog, 'Save').click();
  await expect(groups).toContainText('Launch');
  await expectAccessible(page);

  await page.goto('/chats');
  await page
    .getByRole('main')
    .getByRole('link', { name: /Feishu/ })
    .click();
  await expect(transcript(page)).toContainText(/Hello, all.*Sent to Feishu/);

  const schedules = [{ title: 'Stretch', everyMinutes: 600, runNow: true }];
  const remind = 'mutation($input: JSON!) { callTool(name: "schedule_save", input: $input) }';
  await page.goto('/inbox');
  await graphql(page.request, url, remind, { schedules });
  await expect(page.getByRole('link', { name: /Stretch/ })).toContainText('Sent to Feishu');
  await feishu.stop();
});

test('an admin signs in to WeChat by QR code', async ({ page }) => {
  const wechat = await startWechat();
  wechat.signInSteps = ['wait'];
  await openGuide(page, 'WeChat', wechat.settings.baseUrl);
  await button(page, 'Show the QR code').click();
  await expect(page.getByRole('img', { name: 'QR code' })).toBeVisible();
  wechat.signInSteps = ['scaned', 'confirmed'];
  await expect(page.getByText('Connected', { exact: true })).toBeVisible();
  await wechat.stop();
});
