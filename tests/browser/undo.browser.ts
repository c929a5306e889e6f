import { expect } from '@playwright/test';
import { callTool, say } from '#libs/fake-model';
import { ask, button, choose, expectAccessible, test, titlesIn } from './fixtures.ts';

test('a run is explained, previewed, undone around an edit, and redone', async ({
  page,
  team,
  model,
}) => {
  await team.addModel();
  const { id } = await team.addCard('Draft');
  model.answers(
    callTool('card_create', { projectId: team.projectId, title: 'Book the venue' }),
    callTool('card_update', { id, title: 'Write the post', dueOn: '2027-03-01' }),
    say(`I planned [it](/card/${id}).`),
  );
  await page.goto(`${team.board}?chat=new`);
  await ask(page, 'Plan the launch');
  await expect(page.getByText('I planned')).toContainText('Write the post');
  await team.mutate('updateCard', { id, dueOn: '2027-04-01' });

  await button(page, 'Undo').click();
  const dialog = page.getByRole('dialog', { name: 'Undo this run' });
  await expect(dialog.getByRole('region', { name: 'Will be reverted' })).toContainText(
    'Book the venue',
  );
  await expect(dialog.getByRole('region', { name: 'Will be kept' })).toContainText('due day');
  await expectAccessible(page);
  await button(dialog, 'Undo').click();
  await expect(titlesIn(page, 'To do')).toHaveText(['Draft']);
  await expect(page.getByText('I planned')).toContainText('Draft');
  await button(page, 'Redo').click();
  await expect(titlesIn(page, 'To do')).toHaveText(['Write the post', 'Book the venue']);

  await page.goto(`/card/${id}`);
  await button(page, 'Why this due day?').click();
  const why = page.getByRole('dialog', { name: 'Why this due day?' });
  await expect(why).toContainText('for Team Owner');
  await why.getByRole('link', { name: 'See the tool call' }).click();
  await expect(page.getByRole('region', { name: 'Step details' })).toContainText('card_update');
});

test('links and deletions are undone by key, and the trash restores and erases', async ({
  page,
  team,
}) => {
  const { id } = await team.addCard('Write the post');
  await team.addCard('Take photos');
  await page.goto(`/card/${id}`);
  await button(page, 'Link an item').click();
  await page.getByPlaceholder('Find by title…').fill('photo');
  await page.getByRole('option', { name: 'Take photos' }).click();
  const related = page.getByRole('region', { name: 'Related' });
  await expect(related).toContainText('Take photos');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(related).not.toContainText('Take photos');
  await page.keyboard.press('ControlOrMeta+Shift+z');
  await expect(related).toContainText('Take photos');
  await expectAccessible(page);

  await page.goto(team.board);
  await choose(page, 'Take photos', 'Delete');
  await choose(page, 'Write the post', 'Delete');
  await page.getByRole('link', { name: 'Trash', exact: true }).click();
  await button(page, 'Delete Take photos for ever').click();
  await button(page, 'Delete for ever').click();
  await expect(page.getByRole('main')).not.toContainText('Take photos');
  await expectAccessible(page);
  await button(page, 'Restore Write the post').click();
  await expect(page.getByText('The trash is empty')).toBeVisible();
  await page.goto(team.board);
  await expect(titlesIn(page, 'To do')).toHaveText(['Write the post']);
});
