import { startStack } from '#libs/testing';
import { service as gateway } from '../../gateway/src/index.ts';
import { service as workspace } from '../../services/workspace/src/index.ts';
import { byId, expectCode } from '../boards/board.ts';
import { importFile, readImport, startImport, uploadFile } from './importing.ts';

let stack;
let owner;
beforeAll(async () => {
  stack = await startStack([workspace, gateway]);
  owner = await stack.newTeam();
});
afterAll(() => stack.stop());

it.each([
  ['Milk, eggs', 'list.ics is in no format that can be imported'],
  [Buffer.from([0, 159, 146, 150, 0, 0, 1]), 'list.ics is in no format that can be imported'],
  ['', 'list.ics is empty'],
])('fails on an unknown file, with the cause: %#', async (body, cause) => {
  expect(await importFile(owner, 'list.ics', body)).toMatchObject({
    status: 'FAILED',
    problem: expect.stringContaining(cause),
    createdIds: [],
  });
});

it("keeps a person's files and imports from others", async () => {
  const member = await stack.invite(owner);
  const fileId = await uploadFile(owner, 'list.txt', 'Milk');
  await expectCode(startImport(member, fileId), 'NOT_FOUND');
  const { id } = await startImport(owner, fileId);
  await expectCode(readImport(member, id), 'NOT_FOUND');
  await expectCode(byId(member, 'cancelImport', id), 'NOT_FOUND');
});
