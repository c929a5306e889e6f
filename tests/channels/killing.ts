import { eventually, withClient } from '#libs/testing';
import { spawnLoop } from '../runs/loop-process.ts';
import { newMessageId, startChannelStack, TestChannel } from './channel.ts';

/** Every commit on a message's way, as the table, the statement and the condition of a trigger. */
const POINTS = {
  'after it was acted on': ['arrivals', 'UPDATE', 'NEW.event IS NULL AND OLD.event IS NOT NULL'],
  'after its run has ended': ['follows', 'UPDATE', 'NOT NEW.active'],
  'while its reply is queued': ['deliveries', 'INSERT', 'true'],
  'before its reply is sent': ['deliveries', 'UPDATE', 'true'],
  'after its reply was sent': ['deliveries', 'UPDATE', "NEW.state = 'SENT'"],
  // Last, since it holds up all later events of a connection.
  'before it is stored': ['arrivals', 'INSERT', 'true'],
};

/** im-gateway in a process of its own. */
class Killable {
  #stack;
  #process;

  constructor(stack) {
    this.#stack = stack;
  }

  /** A dead holder's leases are ended here, to save waiting for that. */
  async start({ waitForLeases = false } = {}) {
    if (!waitForLeases) {
      await this.#stack.sql('UPDATE im_gateway.channels SET lease_until = now()');
    }
    this.#process = await spawnLoop(this.#stack, 'im-gateway');
  }

  kill() {
    return this.#process.end();
  }
}

/** What the people wrote, as the web shows it. */
export async function storedTexts({ stack, owner }) {
  const rows = await stack.sql(
    `SELECT text FROM agent_loop.messages JOIN agent_loop.conversations c ON c.id = conversation_id
     WHERE team_id = $1 AND author_kind = 'PERSON' ORDER BY c.id, seq`,
    [owner.teamId],
  );
  return rows.map(({ text }) => text);
}

async function setTraps(client, chatIds, points) {
  await client.query(`
    SELECT pg_advisory_lock(1);
    CREATE FUNCTION trap() RETURNS trigger LANGUAGE plpgsql AS
      'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RAISE ''killed''; END'`);
  for (const [at, point] of points.entries()) {
    const [table, statement, condition] = POINTS[point];
    await client.query(`CREATE TRIGGER trap_${at} BEFORE ${statement} ON im_gateway.${table} FOR EACH ROW
      WHEN (NEW.chat_id = '${chatIds[at]}' AND ${condition}) EXECUTE FUNCTION trap()`);
  }
}

/** Kills the process once each of the channel's chats, oldest first, is stuck at its point. */
export async function killAt({ stack, id: channelId }, process, points, write) {
  const chats = await stack.sql(
    'SELECT id FROM im_gateway.chats WHERE channel_id = $1 ORDER BY created_at',
    [channelId],
  );
  const chatIds = chats.map(({ id }) => id);
  await withClient(stack.env.DATABASE_URL, async (client) => {
    await setTraps(client, chatIds, points);
    for (const at of points.keys()) {
      write(at);
      await eventually(async () => {
        const { rows } = await client.query(`SELECT FROM pg_stat_activity
          WHERE datname = current_database() AND wait_event = 'advisory'`);
        expect(rows).toHaveLength(at + 1);
      });
    }
    await process.kill();
    await client.query('SELECT pg_advisory_unlock(1); DROP FUNCTION trap CASCADE');
  });
}

/**
 * Stops one message, each in its own chat, at every point, kills the process, and starts another.
 * Gives how often each was answered.
 */
export async function killAtEveryPoint(stack, process, kind, start = {}) {
  const channel = await TestChannel.open(stack, kind);
  const { owner, platform } = channel;
  const points = Object.keys(POINTS).slice(0, platform.has.redelivers === false ? -1 : undefined);
  for (const at of points.keys()) await channel.link(owner, `sender${at}`);
  const tags = points.map((_, at) => `tag${at}`);
  const acknowledged = [];
  await killAt(channel, process, points, (at) => {
    acknowledged.push(platform.say({ id: newMessageId(), from: `sender${at}`, text: tags[at] }));
  });

  await process.start(start);
  await Promise.all(acknowledged);
  await eventually(async () => expect((await storedTexts(channel)).toSorted()).toEqual(tags));
  await channel.settled();
  expect(await channel.runs()).toHaveLength(points.length);
  expect(channel.model.requests).toHaveLength(points.length);
  await channel[Symbol.asyncDispose]();
  const answers = (tag) => platform.shown.filter(({ text }) => text === `Heard ${tag}`).length;
  return Object.fromEntries(points.map((point, at) => [point, answers(tags[at])]));
}

export function useKillable() {
  const held = { stack: undefined, process: undefined };
  beforeAll(async () => {
    held.stack = await startChannelStack([]);
    held.process = new Killable(held.stack);
    await held.process.start({ waitForLeases: true });
  });
  afterAll(async () => {
    await held.process.kill();
    await held.stack.stop();
  });
  return held;
}
