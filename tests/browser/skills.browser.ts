import { expect } from '@playwright/test';
import { strToU8, zipSync } from 'fflate';
import { serveTools } from '../mcp-servers/servers.ts';
import { button, choose, expectAccessible, test } from './fixtures.ts';

test('a skill is written, changed, restored, shared, exported and imported', async ({
  page,
  team,
}) => {
  await team.mutate('createAgent', { handle: 'editor', name: 'Editor', instructions: '' });
  await page.goto('/skills');
  await button(page, 'New skill').click();
  await page.getByLabel('Name').fill('release-notes');
  await page.getByLabel('Description').fill('Write the notes for a release.');
  await page.getByLabel('Instructions').fill('List **new features** first.');
  await button(page, 'Create skill').click();
  const instructions = page.getByRole('region', { name: 'Instructions' });
  await page.getByRole('link', { name: 'Edit', exact: true }).click();
  await page.getByRole('textbox', { name: 'Instructions' }).fill('List fixes first.');
  await button(page, 'Save').click();
  await expect(instructions).toHaveText('List fixes first.');
  await page.getByRole('link', { name: 'Version 1' }).click();
  await button(page, 'Restore this version').click();
  await expect(page.getByRole('link', { name: 'Version 3' })).toContainText('Newest');
  await expect(instructions).toHaveText('List new features first.');

  await button(page, 'Add file').click();
  await page.getByLabel('Path').fill('style.md');
  await page.getByLabel('Content').fill('Be brief.');
  await button(page, 'Save').click();
  await page.getByRole('link', { name: 'style.md' }).click();
  await expect(page.getByLabel('Content')).toHaveValue('Be brief.');
  await page.keyboard.press('Escape');
  await page.getByRole('checkbox', { name: 'Editor' }).click();
  await choose(page, 'release-notes', 'Share with the team');
  await expect(page.getByRole('main').getByText('Team', { exact: true })).toBeVisible();
  await expect(page.getByRole('checkbox', { name: 'Editor' })).not.toBeChecked();
  await expectAccessible(page);
  const download = page.waitForEvent('download');
  await choose(page, 'release-notes', 'Export as zip');
  expect((await download).suggestedFilename()).toBe('release-notes.zip');

  await page.goto('/skills');
  await button(page, 'Import').click();
  const zip = zipSync({
    'triage/SKILL.md': strToU8('---\nname: triage\ndescription: Sort cards.\n---\nSort.'),
    'draft/SKILL.md': strToU8('Not yet.'),
  });
  const file = { name: 'skills.zip', mimeType: 'application/zip', buffer: Buffer.from(zip) };
  await page.getByLabel('File', { exact: true }).setInputFiles(file);
  await button(page.getByRole('dialog'), 'Import').click();
  await expect(page.getByRole('dialog')).toContainText('draft: SKILL.md has no frontmatter');
  await button(page, 'Close').click();
  await expect(page.getByRole('region', { name: 'Yours' })).toContainText('Sort cards.');
});

test('an admin adds an MCP server, allows a tool and switches the browser on', async ({
  page,
  team,
}) => {
  const agent = await team.mutate('createAgent', { handle: 'clerk', instructions: '' });
  const server = await serveTools([
    {
      name: 'find_issue',
      description: 'Finds issues by text.',
      annotations: { readOnlyHint: true },
    },
    { name: 'close_issue', description: 'Closes an issue, and tells its author.' },
  ]);
  await page.goto('/settings/mcp');
  await button(page, 'Add server').click();
  await page.getByLabel('Name', { exact: true }).fill('tracker');
  await page.getByLabel('Address', { exact: true }).fill(server.url);
  await button(page, 'Add secret').click();
  await page.getByLabel('Secret’s name').fill('Authorization');
  await page.getByLabel('Secret’s value').fill('Bearer tracker-token');
  await button(page.getByRole('dialog'), 'Save').click();
  await page.getByLabel('Access to find_issue').selectOption('ALLOW');
  await expect(page.getByLabel('Access to find_issue')).toHaveValue('ALLOW');
  expect(server.requests[0].headers.authorization).toBe('Bearer tracker-token');
  await page.getByLabel('Agents can use a browser').check();
  await button(page, 'Save').click();
  await expect(page.getByText('Saved')).toBeVisible();
  await expectAccessible(page);

  server.stop();
  await choose(page, 'tracker', 'Refresh tools');
  await expect(page.getByRole('alert')).toContainText('ECONNREFUSED');
  await page.goto(`/agents/${agent.id}`);
  await page.getByLabel('Tools', { exact: true }).selectOption('someTools');
  await expect(page.getByLabel('tracker: close_issue')).toBeChecked();
  await expect(page.getByLabel('Use the browser')).toBeChecked();
});
