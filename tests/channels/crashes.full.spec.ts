import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { eventually } from '#libs/testing';
import { KINDS, newMessageId, TestChannel } from './channel.ts';
import { killAtEveryPoint, storedTexts, useKillable } from './killing.ts';

const held = useKillable();

it.each(KINDS)(
  '%s: answers every message, wherever the holder is killed, once its lease lapses',
  async (kind) => {
    const answers = await killAtEveryPoint(held.stack, held.process, kind, { waitForLeases: true });
    for (const count of Object.values(answers)) expect([1, 2]).toContain(count);
  },
  120_000,
);

it('keeps each chat’s messages whole and in order through kills at random times', async () => {
  const { stack, process } = held;
  const channels = await Promise.all(KINDS.map((kind) => TestChannel.linked(stack, kind)));
  const tags = [];
  const acknowledged = [];
  for (const lifeMs of await fc.sample(fc.integer({ min: 0, max: 600 }), {
    seed: 9,
    numRuns: 12,
  })) {
    const text = `tag${tags.length}`;
    tags.push(text);
    await Promise.all(
      channels.map(async (channel) => {
        if (channel.platform.has.redelivers === false) return channel.say(text);
        return acknowledged.push(channel.platform.say({ id: newMessageId(), from: 'ann', text }));
      }),
    );
    await sleep(lifeMs);
    await process.kill();
    await process.start();
  }
  await Promise.all(acknowledged);
  for (const channel of channels) {
    await eventually(async () => expect(await storedTexts(channel)).toEqual(tags));
    await channel.settled();
    const heard = channel.platform.shown.flatMap(({ text }) => text?.match(/tag\d+/g) ?? []);
    expect(new Set(heard)).toEqual(new Set(tags));
    await channel[Symbol.asyncDispose]();
  }
}, 300_000);
