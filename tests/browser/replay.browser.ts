import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, type Page } from '@playwright/test';
import { callTool, say } from '#libs/fake-model';
import { startSite } from '../outside/fakes.ts';
import {
  ask,
  button,
  choose,
  expectAccessible,
  graphql,
  test,
  titlesIn,
  transcript,
} from './fixtures.ts';

/** Slow by the rule that holds however busy the machine is. */
const PLANTED_MS = 5000;

const pane = (page: Page) => page.getByRole('region', { name: 'Step details' });
const finding = (page: Page, name: RegExp) =>
  page.getByRole('list', { name: 'Findings' }).getByRole('link', { name });

test('a planted slow tool and a planted cache break are each two clicks from the chat', async ({
  page,
  url,
  team,
  model,
}) => {
  const search = await startSite(async () => {
    await sleep(PLANTED_MS);
    return Response.json({
      results: [{ url: 'https://example.com/', title: 'Hall', content: 'Free' }],
    });
  });
  await team.addModel();
  await graphql(
    page.request,
    url,
    'mutation($input: OutsideServiceInput!) { saveOutsideService(input: $input) { kind } }',
    { kind: 'SEARCH', provider: 'SEARXNG', address: search.url },
  );
  const agent = await team.mutate('createAgent', { handle: 'planner', instructions: 'Be brief.' });
  const chat = await team.mutate('createConversation', { title: 'Venue', agentIds: [agent.id] });
  model.answers(
    say('Hello.'),
    callTool('web_search', { query: 'halls' }),
    say('The hall is free.'),
  );
  await page.goto(`/chats/${chat.id}`);
  await ask(page, 'Hi');
  await expect(transcript(page)).toContainText('Open trace');
  await team.mutate('updateAgent', { id: agent.id, instructions: 'Be thorough.' });
  await ask(page, 'Find a venue');
  await expect(page.getByRole('link', { name: 'Open trace' })).toHaveCount(2);
  search.stop();

  await page.getByRole('link', { name: 'Open trace' }).last().click();
  await finding(page, /Slow tool.*web_search/).click();
  await expect(pane(page)).toContainText('"query": "halls"');

  await finding(page, /Broken cache prefix/).click();
  const doctor = pane(page).getByRole('region', { name: 'Cache doctor' });
  await expect(doctor).toContainText('The agent’s instructions changed.');
  await expect(doctor.locator('mark')).toHaveText(['brief.', 'thorough.']);
  await pane(page).getByText('The exact request').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(page, 'Download').click(),
  ]);
  expect(await readFile(await download.path(), 'utf8')).toBe(model.requests[1].raw);
  await expectAccessible(page);
});

test('a run is replayed, compared and rehearsed, and the board stays as it was', async ({
  page,
  team,
  model,
}) => {
  const card = (title: string) => callTool('card_create', { projectId: team.projectId, title });
  await team.addModel();
  model.answers(
    card('Book the venue'),
    say('Added it.'),
    card('Book the band'),
    say('Added that.'),
  );
  const { run } = await team.mutate(
    'sendMessage',
    { text: 'Add a card for the venue' },
    'run { id }',
  );
  await page.goto(`/loopscope/${run.id}`);
  await expect(page.getByText('Done', { exact: true })).toBeVisible();

  await button(page, 'Replay').click();
  await page.getByRole('dialog').getByLabel('Message').fill('Add a card for the band');
  await button(page.getByRole('dialog'), 'Replay').click();
  await expect(page.getByText('Diverged at card_create in Round 1')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Round 2' })).toContainText(/Added it.*Added that/);
  await page.getByRole('link', { name: /Not applied.*Book the band/ }).click();
  await expect(pane(page)).toContainText('It changed nothing');
  await expectAccessible(page);

  await page.goto(`/loopscope/${run.id}`);
  await choose(page, 'this run', 'Add to a test set…');
  await page.getByRole('dialog').getByLabel('Name').fill('Cards');
  await button(page, 'Add').click();
  await expect(page.getByText('Added to “Cards”')).toBeVisible();
  await page.goto('/loopscope/tests');
  await page.getByRole('link', { name: /Cards/ }).click();
  model.answers(card('Book a venue'), say('Added it.'));
  await button(page, 'Rehearse').click();
  await button(page.getByRole('dialog'), 'Rehearse').click();
  await expect(page.getByText('Proposed an unexpected card_create')).toBeVisible();

  await choose(page, 'Add a card for the venue', 'Edit expectations');
  await page.getByLabel('Changes that must be proposed').fill('card_create');
  await button(page, 'Save').click();
  model.answers(card('Book a venue'), say('Added it.'));
  await button(page, 'Rehearse').click();
  await button(page.getByRole('dialog'), 'Rehearse').click();
  await expect(page.getByText('1 of 1 passed')).toBeVisible();
  await expectAccessible(page);

  await page.goto(team.board);
  await expect(titlesIn(page, 'To do')).toHaveText(['Book the venue']);
});
