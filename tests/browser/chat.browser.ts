import { expect } from '@playwright/test';
import { callTool, fail, say } from '#libs/fake-model';
import {
  ask,
  button,
  choose,
  expectAccessible,
  heldText,
  messageBox,
  MODEL_KEY,
  test,
  transcript,
} from './fixtures.ts';

test('with no model, the chat says how to add one and keeps the message', async ({
  page,
  team,
}) => {
  await page.goto(`${team.board}?chat=new`);
  await expect(page.getByText('The agent needs a model')).toBeVisible();
  await ask(page, 'Anyone there?');
  await expect(page.getByRole('alert')).toContainText('No model is set up');
  await expect(transcript(page)).toContainText('Anyone there?');
  await page.getByRole('alert').getByRole('link').click();
  await expect(page).toHaveURL('/settings/models');
});

test('a wrong key is named, and the run continues once it is put right', async ({
  page,
  team,
  model,
}) => {
  await team.addModel('sk-wrong');
  await page.goto('/chats');
  await ask(page, 'Hello');
  await expect(page.getByRole('alert')).toContainText('The provider refused the key');
  await page.getByRole('link', { name: 'Open model settings' }).click();
  await choose(page, 'fake', 'Edit');
  await page.getByLabel('API key').fill(MODEL_KEY);
  await button(page, 'Save').click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await page.goBack();
  model.answers(say('Here now.'));
  await button(page, 'Continue').click();
  await expect(transcript(page)).toContainText('Here now.');
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test.describe('with a model', () => {
  test.beforeEach(async ({ page, team }) => {
    await team.addModel();
    await page.goto('/chats');
  });

  test('a reload in the middle of an answer leaves no gap and no repeat', async ({
    page,
    model,
  }) => {
    const numbers = Array.from({ length: 200 }, (_, index) => `${index + 1} `);
    const { turn, release } = heldText(numbers.slice(0, 80), numbers.slice(80));
    const answer = transcript(page).locator('.prose');
    model.answers(turn);
    await ask(page, 'Count to 200');
    await expect(answer).toHaveText(numbers.slice(0, 80).join(''));
    await page.reload();
    await expect(answer).toHaveText(numbers.slice(0, 80).join(''));
    release();
    await expect(answer).toHaveText(numbers.join(''));
    await expect(transcript(page)).toContainText('Nothing changed');
    await expect(answer).toHaveText(numbers.join(''));
  });

  test('a destructive call waits to be refused or approved', async ({ page, team, model }) => {
    const remove = () => callTool('project_delete', { id: team.projectId });
    const project = page.getByRole('navigation').getByRole('link', { name: 'Launch' });
    model.answers(remove(), say('Left alone.'), remove(), say('It is gone.'));
    await ask(page, 'Delete the project');
    await button(page, 'Refuse').click();
    await page.getByLabel('Reason for the agent').fill('We still need it');
    await expectAccessible(page);
    await button(page, 'Refuse').click();
    await expect(transcript(page)).toContainText('Nothing changed');
    expect(JSON.stringify(model.requests.map(({ messages }) => messages))).toContain(
      'We still need it',
    );
    await expect(project).toBeVisible();

    await ask(page, 'Delete it after all');
    await button(page, 'Approve').click();
    await expect(transcript(page)).toContainText('It is gone.');
    await expect(project).toHaveCount(0);
  });

  test('a question is answered with one of its choices', async ({ page, model }) => {
    model.answers(
      callTool('person_ask', { question: 'Which day?', choices: ['Monday', 'Friday'] }),
      say('Booked.'),
    );
    await ask(page, 'Book the review');
    await button(page, 'Friday').click();
    await expect(transcript(page)).toContainText('Booked.');
    await expect(button(page, 'Monday')).toHaveCount(0);
    await expect(transcript(page).getByText('Which day?')).toHaveCount(1);
    expect(
      model.requests.findLast(({ tools }) => tools.length > 0)!.messages.at(-1)!.text,
    ).toContain('Friday');
  });

  test('Stop ends the answer and keeps what was written', async ({ page, model }) => {
    model.answers(heldText(['Once upon'], [' a time']).turn);
    await ask(page, 'Tell a story');
    await expect(transcript(page)).toContainText('Once upon');
    await button(page, 'Stop').click();
    await expect(transcript(page)).toContainText('Stopped');
    await expect(transcript(page).locator('.prose')).toHaveText('Once upon');
  });

  test('editing a message starts a branch, and the old one is kept', async ({ page, model }) => {
    const answer = transcript(page).locator('.prose');
    model.answers(say('Red.'), say('Pear.'));
    await ask(page, 'Name a colour');
    await expect(transcript(page)).toContainText('Nothing changed');
    await button(page, 'Edit message').click();
    await page.getByRole('textbox', { name: 'Edit message' }).fill('Name a fruit');
    await page.keyboard.press('Enter');
    await expect(answer).toHaveText('Pear.');
    await button(page, 'Previous version').click();
    await expect(answer).toHaveText('Red.');
    await expect(transcript(page)).toContainText('Name a colour');
  });

  test('an attachment reaches the model, and downloads unchanged', async ({ page, model }) => {
    model.answers(say('Got it.'));
    const file = {
      name: '计划 #1.txt',
      mimeType: 'text/plain',
      buffer: Buffer.from('Ship on Friday'),
    };
    await page.locator('input[type=file]').setInputFiles(file);
    await ask(page, 'Read this');
    await expect(transcript(page)).toContainText('Got it.');
    expect(JSON.stringify(model.requests.map(({ messages }) => messages))).toContain(file.name);
    const href = await transcript(page).getByRole('link', { name: file.name }).getAttribute('href');
    expect(await (await page.request.get(href!)).body()).toEqual(file.buffer);
  });

  test('an answer loads no image and runs no HTML, and its card links are live', async ({
    page,
    team,
    model,
  }) => {
    const { id } = await team.addCard('Old name');
    model.answers(
      say(
        `![chart](${model.url}/chart.png) <b>raw</b> [run](javascript:void(0)) [Old name](/card/${id})`,
      ),
    );
    await ask(page, 'Show me');
    await expect(transcript(page)).toContainText('<b>raw</b>');
    await expect(transcript(page).locator('img, b, [href^=javascript]')).toHaveCount(0);
    await team.mutate('updateCard', { id, title: 'New name' });
    await expect(transcript(page).getByRole('link', { name: 'New name' })).toBeVisible();
  });

  test('a wait before a retry is shown', async ({ page, model }) => {
    model.answers(fail(429, { retryAfter: 50 }));
    await ask(page, 'Hello');
    await expect(transcript(page)).toContainText(/Trying fake in \d+ s/);
    await button(page, 'Stop').click();
    await expect(transcript(page)).not.toContainText('Trying');
  });

  test('a chat is archived, brought back and deleted', async ({ page, team }) => {
    await team.mutate('createConversation', { title: 'Ideas' });
    const row = page.getByRole('link', { name: 'Ideas' });
    await choose(page, 'Ideas', 'Archive');
    await expect(row).toHaveCount(0);
    await button(page, 'Undo').click();
    await choose(page, 'Ideas', 'Delete');
    await button(page, 'Delete').click();
    await expect(page.getByText('Your chats will be listed here.')).toBeVisible();
  });

  test('a failed send keeps the draft', async ({ page }) => {
    await expect(messageBox(page)).toBeVisible();
    const errors = [{ message: 'The agent service is down.', extensions: { code: 'UNAVAILABLE' } }];
    await page.route('**/graphql', (route) =>
      route.request().postData()?.includes('sendMessage')
        ? route.fulfill({ json: { errors } })
        : route.continue(),
    );
    await ask(page, 'Do not lose this');
    await expect(page.getByText('The agent service is down.')).toBeVisible();
    await expect(messageBox(page)).toHaveValue('Do not lose this');
  });
});
