import { callTool } from '#libs/fake-model';
import { eventually } from '#libs/testing';
import { newProject } from '../boards/board.ts';
import { newMessageId, TestChannel } from './channel.ts';
import { killAt, killAtEveryPoint, storedTexts, useKillable } from './killing.ts';

const held = useKillable();

it('loses no message and starts no second run, wherever it is killed', async () => {
  expect(await killAtEveryPoint(held.stack, held.process, 'WECHAT')).toEqual({
    'before it is stored': 1,
    'after it was acted on': 1,
    'after its run has ended': 1,
    'while its reply is queued': 1,
    'before its reply is sent': 1,
    // Nothing recorded that the platform took it, and this platform drops no repeats.
    'after its reply was sent': 2,
  });
});

it('does not let a number that is dealt with twice approve the next request too', async () => {
  const channel = await TestChannel.linked(held.stack, 'WECHAT');
  const { owner, model, platform } = channel;
  for (const name of ['First', 'Second']) {
    model.script(callTool('project_delete', { id: (await newProject(owner, { name })).id }));
  }
  await channel.ask('Delete both');
  await killAt(channel, held.process, ['after it was acted on'], () => {
    void platform.say({ id: newMessageId(), from: 'ann', text: '1' });
  });
  await held.process.start();
  await eventually(() => expect(platform.shown.at(-1).text).toMatch(/approval[^]*Second/));
  await channel.settled();

  const { projects } = await owner.query('{ projects { nodes { name } } }');
  expect(projects.nodes).toEqual([{ name: 'Second' }]);
  expect(await storedTexts(channel)).toEqual(['Delete both']);
  await channel[Symbol.asyncDispose]();
});
