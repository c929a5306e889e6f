import { killAtEveryPoint, useKillable } from './killing.ts';

const held = useKillable();

it('loses no message and starts no second run, wherever it is killed', async () => {
  expect(await killAtEveryPoint(held.stack, held.process, 'WECHAT')).toEqual({
    'before it is stored': 1,
    'after its run has started': 1,
    'after its run has ended': 1,
    'while its reply is queued': 1,
    'before its reply is sent': 1,
    // Nothing recorded that the platform took it, and this platform drops no repeats.
    'after its reply was sent': 2,
  });
});
