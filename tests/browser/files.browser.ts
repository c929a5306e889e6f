import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { expect, type Locator, type Page, type TestInfo } from '@playwright/test';
import iconv from 'iconv-lite';
import { callTool, say } from '#libs/fake-model';
import { docx, pdf } from '../../libs/documents/src/documents.spec.support.ts';
import { ask, button, choose, expectAccessible, test } from './fixtures.ts';

async function onDisk(info: TestInfo, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(info.outputPath(name)), { recursive: true });
    await writeFile(info.outputPath(name), content);
  }
  const tops = new Set(Object.keys(files).map((name) => name.replace(/\/.*/, '')));
  return [...tops].map((name) => info.outputPath(name));
}

/** A drag from the desktop, as the browser gets it. A page cannot make one that holds a folder. */
async function drop(target: Locator, files: string[]) {
  await target.scrollIntoViewIfNeeded();
  const { x, y, width, height } = (await target.boundingBox())!;
  const browser = await target.page().context().newCDPSession(target.page());
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await browser.send('Input.dispatchDragEvent', {
      type,
      data,
      x: x + width / 2,
      y: y + height / 2,
    });
  }
}

const entries = (page: Page) => page.locator('[data-entry] > a');
const entry = (page: Page, name: string) => entries(page).getByText(name, { exact: true });

test('a dragged folder is uploaded whole, and a move can be undone', async ({
  page,
  team,
}, info) => {
  await page.goto(`/folder/${team.projectId}`);
  const paths = await onDisk(info, {
    '资料/2027/名单.csv': iconv.encode('姓名,部门\r\n张伟,财务\r\n', 'gbk'),
    'notes.md': '# Plan',
  });
  await drop(page.getByText('No files here yet'), paths);
  await expect(page.getByRole('region', { name: 'Uploads' })).toContainText('Uploaded 2 files');
  await expect(entries(page)).toHaveText(['资料', 'notes.md']);
  await expectAccessible(page);

  await entry(page, 'notes.md').dragTo(entry(page, '资料'));
  await expect(entries(page)).toHaveText(['资料']);
  await button(page, 'Undo').click();
  await expect(entries(page)).toHaveText(['资料', 'notes.md']);
  await choose(page, 'notes.md', 'Move');
  await page.getByRole('dialog').getByLabel('Whose files').selectOption('team');
  await button(page, 'Move here').click();
  await expect(entries(page)).toHaveText(['资料']);

  for (const name of ['资料', '2027', '名单.csv']) await entry(page, name).click();
  await expect(page.getByRole('cell')).toHaveText(['姓名', '部门', '张伟', '财务']);
  await expectAccessible(page);
});

test('files dropped on a card are previewed, and nothing in them runs', async ({
  page,
  team,
  faults,
}, info) => {
  const card = await team.addCard('Sign the contract');
  const attachments = page.getByRole('region', { name: 'Attachments' });
  await page.goto(`${team.board}?card=${card.id}`);
  const paths = await onDisk(info, {
    'a.pdf': pdf('核对合同'),
    'b.docx': docx('Dear all'),
    'c.html': '<p>Calm</p><script>document.body.textContent = "Ran"</script>',
    'd.py': 'def one(): return 1',
  });
  await expect(attachments).toContainText('Drop files here');
  await drop(attachments, paths);
  await expect(attachments.getByRole('link')).toHaveCount(4);
  const preview = async (name: string, check: () => Promise<unknown>) => {
    await attachments.getByRole('link', { name }).click();
    await check();
    await page.goBack();
  };
  const frame = page.frameLocator('iframe').locator('body');
  const isInked = (canvas: HTMLCanvasElement) =>
    canvas
      .getContext('2d')!
      .getImageData(0, 0, canvas.width, canvas.height / 4)
      .data.some((value) => value > 0 && value < 200);

  await preview('a.pdf', async () => {
    await expect.poll(() => page.locator('canvas').evaluate(isInked)).toBe(true);
    await button(page, 'Text').click();
    await expect(page.getByRole('document', { name: 'a.pdf' })).toHaveText('核对合同');
  });
  await preview('b.docx', () => expect(frame).toHaveText('Dear all'));
  await preview('c.html', () => expect(frame).toHaveText('Calm', { useInnerText: true }));
  await preview('d.py', () => expect(page.locator('.hljs-keyword')).toHaveText(['def', 'return']));
  const blocked = faults.splice(0);
  expect(blocked.filter((fault) => !/Blocked script execution|inline script/.test(fault))).toEqual(
    [],
  );
});

test('a file that an agent writes opens from its receipt', async ({ page, team, model }) => {
  await team.addModel();
  model.answers(callTool('file_write', { name: 'report.md', text: '# Findings' }), say('Saved.'));
  await page.goto('/chats');
  await ask(page, 'Write a report');
  await page
    .getByRole('group', { name: 'Receipt' })
    .getByRole('link', { name: 'report.md' })
    .click();
  await expect(page.getByRole('heading', { name: 'Findings' })).toBeVisible();
});
