import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import type { Call, createEvent, deleteEvents, EventPatch, Operation } from '#libs/contracts';
import type { replyToEvent, saveEvents, updateEvent } from '#libs/contracts';
import { SqlWrites } from '../changes/workspace-writes.ts';
import { addEvent, answerEvent, changeEvent, type EventWork, removeEvent } from './event-writes.ts';
import { settingsOf } from './queries.ts';
import { namedZone } from './time/zones.ts';
import { comingInstance, instanceAt, toBrief, toEvent } from './views.ts';

type ToSave = Call<typeof saveEvents>['input']['events'][number];

@Injectable()
export class EventsService {
  constructor(private readonly writes: SqlWrites) {}

  create(call: Call<typeof createEvent>) {
    return this.write(call, async (work) => toEvent(await addEvent(work, call.input)));
  }

  update(call: Call<typeof updateEvent>) {
    const { input } = call;
    return this.write(call, async (work) => toEvent((await changeEvent(work, input, input)).event));
  }

  reply(call: Call<typeof replyToEvent>) {
    const { id, reply } = call.input;
    return this.write(call, async (work) => toEvent(await answerEvent(work, id, reply)));
  }

  delete(call: Call<typeof deleteEvents>) {
    return this.write(call, async (work) => {
      const deleted = [];
      for (const target of call.input.events) {
        const { id, title } = await removeEvent(work, target);
        deleted.push({ id, title });
      }
      return deleted;
    });
  }

  save(call: Call<typeof saveEvents>) {
    return this.write(call, async (work) => {
      const zone = namedZone(work.timeZone);
      const events = [];
      for (const given of call.input.events) {
        const { event, key } = await saveOne(work, given);
        const instance = key ? instanceAt(event, key, zone) : comingInstance(event, zone);
        events.push({ ...toBrief(event, instance, zone), rule: event.rule ?? undefined });
      }
      return { timeZone: work.timeZone, events };
    });
  }

  private write<In extends z.ZodType, Out extends z.ZodType>(
    call: Call<Operation<In, Out>>,
    work: (work: EventWork) => Promise<z.output<Out>>,
  ) {
    return this.writes.run(call, async (tx, log, actor) => {
      const { timeZone } = await settingsOf(tx, actor);
      return work({ tx, log, actor, timeZone });
    });
  }
}

async function saveOne(
  work: EventWork,
  { id, occurrence, scope, reply, clear = [], ...fields }: ToSave,
) {
  const patch: EventPatch = { ...fields };
  for (const name of clear) patch[name] = null;
  if (!id) return { event: await addEvent(work, patch), key: null };
  const answered = reply && (await answerEvent(work, id, reply));
  if (answered && Object.keys(patch).length === 0) return { event: answered, key: null };
  return changeEvent(work, { id, occurrence, scope }, patch);
}
