import { expect, type Locator } from '@playwright/test';
import { say } from '#libs/fake-model';
import { button, choose, messageBox, test, titlesIn, transcript } from './fixtures.ts';

/** Presses Enter while composing, and again as Safari reports it just afterwards. */
async function expectOnlyPlainEnterSubmits(box: Locator, text: string) {
  const devtools = await box.page().context().newCDPSession(box.page());
  const enter = (keyCode: number) =>
    devtools.send('Input.dispatchKeyEvent', {
      type: 'keyDown',
      key: 'Enter',
      text: '\r',
      windowsVirtualKeyCode: keyCode,
    });
  await box.fill('');
  await devtools.send('Input.imeSetComposition', {
    text: 'fabu',
    selectionStart: 4,
    selectionEnd: 4,
  });
  await enter(13);
  await devtools.send('Input.insertText', { text });
  await enter(229);
  await expect(box).toHaveValue(text);
  await expect(box).toBeFocused();
  await box.press('Enter');
}

test('the Enter that confirms an input method submits nothing', async ({ page, team, model }) => {
  await team.addModel();
  await page.goto(team.board);
  await button(page, 'Add card').first().click();
  await expectOnlyPlainEnterSubmits(page.getByLabel('Card title'), '发布');
  await page.keyboard.press('Escape');
  await expect(titlesIn(page, 'To do')).toHaveText(['发布']);

  await choose(page, '发布', 'Rename');
  await expectOnlyPlainEnterSubmits(page.getByLabel('Card title'), '发布会');
  await choose(page, 'To do', 'Rename');
  await expectOnlyPlainEnterSubmits(page.getByLabel('Column name'), '待办');
  await expect(titlesIn(page, '待办')).toHaveText(['发布会']);

  model.answers(say('你好！'));
  await button(page, 'Ask agent').click();
  await expectOnlyPlainEnterSubmits(messageBox(page), '发布计划');
  await expect(transcript(page).getByText('你好！')).toBeVisible();
  await expect(transcript(page).getByText('发布计划')).toHaveCount(1);

  await page.getByRole('link', { name: 'Open as a page' }).click();
  await expect(button(page, 'Archived')).toBeVisible();
  await page.getByRole('button', { name: 'Actions for' }).last().click();
  await page.getByRole('menuitem', { name: 'Rename' }).click();
  await expectOnlyPlainEnterSubmits(page.getByLabel('Chat title'), '计划');
  await expect(page.getByRole('heading', { name: '计划', exact: true })).toBeVisible();
});
