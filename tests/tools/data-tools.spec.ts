import iconv from 'iconv-lite';
import sharp from 'sharp';
import { callTools, say } from '#libs/fake-model';
import { expectRefusal } from '#libs/testing';
import { namesIn, open, upload } from '../files/drive.ts';
import { Chat, outcomes, startRunStack, useStudios } from '../runs/studio.ts';
import { ORDERS, TOTALS, use } from './calls.ts';

let stack;
const { openStudio } = useStudios(() => stack);

beforeAll(async () => (stack = await startRunStack()));
afterAll(() => stack.stop());

it('queries a file for whoever may read it, and for nobody else', async () => {
  const owner = await stack.newTeam();
  const viewer = await stack.invite(owner, 'VIEWER');
  const shared = await upload(owner, 'orders.csv', iconv.encode(ORDERS, 'gbk'), {
    placeId: 'team',
  });
  expect(await use(viewer, 'table_query', { fileId: shared.id, sql: TOTALS })).toEqual({
    columns: ['类别', '销售额'],
    rows: [
      ['家具', 1499.5],
      ['电子产品', 840],
      ['图书', 18.25],
    ],
  });
  const own = await upload(owner, 'own.csv', ORDERS);
  await expectRefusal(use(viewer, 'table_query', { fileId: own.id, sql: TOTALS }), 'NOT_FOUND');
  await expectRefusal(
    use(viewer, 'sheet_write', { name: 'a.csv', sheets: [{ csv: 'a' }] }),
    'FORBIDDEN',
  );
  await expectRefusal(
    use(owner, 'table_query', { fileId: own.id, sql: 'SELECT price FROM data' }),
    'INVALID',
    '"订单", "类别", "金额"',
  );
});

it('saves once for a key, and a new version for an id', async () => {
  const owner = await stack.newTeam();
  const input = { name: 'report.xlsx', sheets: [{ csv: 'a\n1' }] };
  const { file } = await use(owner, 'sheet_write', input, 'once');
  expect(await use(owner, 'sheet_write', input, 'once')).toEqual({ file });
  await use(owner, 'sheet_write', { ...input, id: file.id, sheets: [{ csv: 'a\n2' }] });
  expect(await namesIn(owner)).toEqual(['report.xlsx']);
  expect((await use(owner, 'table_query', { fileId: file.id, sql: 'FROM data' })).rows).toEqual([
    [2],
  ]);
  await expectRefusal(
    use(owner, 'sheet_write', { ...input, name: 'a.csv', id: file.id }),
    'INVALID',
  );
});

it("keeps a group's charts to the group, with their labels, until the run is undone", async () => {
  const { owner, fake } = await openStudio();
  const [inside, outside] = [await stack.invite(owner), await stack.invite(owner)];
  const { id: fileId } = await upload(owner, 'orders.csv', ORDERS);
  const { id } = await owner.mutate('createConversation', { title: 'Sales', userIds: [inside.id] });
  const chart = (name) => ({
    name: 'chart_draw',
    input: { name, type: 'bar', fileId, sql: TOTALS },
  });
  fake.script(callTools([chart('sales.png'), chart('sales.svg')]), say('Done.'));
  const run = await new Chat(owner, id).ask('Chart it', { fileIds: [fileId] });
  expect(outcomes(run)).toEqual(['OK', 'OK']);

  const [png, svg] = run.changes.map(({ entityId }) => entityId);
  const picture = await (await inside.fetch(`/files/${png}`)).arrayBuffer();
  expect(await sharp(Buffer.from(picture)).metadata()).toMatchObject({
    format: 'png',
    width: 1600,
  });
  expect(await open(inside, svg)).toMatch(/>电子产品<.*@font-face/s);
  expect(await open(outside, svg)).toBe(404);

  await owner.query('mutation ($id: ID!) { undoRun(id: $id) { revertedCount } }', { id: run.id });
  expect(await namesIn(owner)).toEqual(['orders.csv']);
});
