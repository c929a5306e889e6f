import { text } from 'node:stream/consumers';
import { expect } from '@playwright/test';
import { say } from '#libs/fake-model';
import { ask, button, choose, expectAccessible, test, transcript } from './fixtures.ts';

const LEARNED = 'Team Owner wants reports in French.';
const EDITED = 'Team Owner wants reports in Spanish.';

test('a chat teaches a memory, an answer cites it, and its page edits, exports and forgets it', async ({
  page,
  team,
  model,
}) => {
  await team.addModel();
  const change = {
    action: 'add',
    content: LEARNED,
    kind: 'PREFERENCE',
    quote: 'reports in French',
  };
  model.reflect(() => say(JSON.stringify({ changes: [change] })));
  model.answers(say('Understood.'));
  await page.goto('/chats/new');
  await ask(page, 'I always want reports in French');
  await expect(transcript(page).getByRole('link', { name: LEARNED })).toBeVisible();

  const path = await transcript(page).getByRole('link', { name: LEARNED }).getAttribute('href');
  model.answers(say(`In French [memory](/memory/${path?.slice(-8)}).`));
  await page.goto('/chats/new');
  await ask(page, 'Which language are reports in?');
  await expect(page.getByText('Recalled 1 memory')).toBeVisible();
  await page.getByRole('link', { name: 'The memory behind this' }).click();
  await expect(page.getByText('Learned from Team Owner')).toBeVisible();

  await choose(page, LEARNED, 'Edit');
  await page.getByLabel('What to remember').fill(EDITED);
  await button(page, 'Save').click();
  await expect(page.getByText('Written by Team Owner')).toBeVisible();
  await expectAccessible(page);

  await page.goto('/memory');
  await choose(page, EDITED, 'Pin');
  await expect(page.getByRole('img', { name: 'Pinned' })).toBeVisible();
  const downloading = page.waitForEvent('download');
  await button(page, 'Export').click();
  expect(JSON.parse(await text(await (await downloading).createReadStream()))).toMatchObject({
    memories: [{ content: EDITED, pinned: true, history: [{}, { content: LEARNED }] }],
  });
  await choose(page, EDITED, 'Forget');
  await button(page, 'Forget').click();
  await expect(page.getByText('Nothing is remembered yet')).toBeVisible();
});
