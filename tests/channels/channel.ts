import { randomInt } from 'node:crypto';
import { say, startFakeModel } from '#libs/fake-model';
import { eventually, Person, startStack } from '#libs/testing';
import { service as gateway } from '../../gateway/src/index.ts';
import { service as imGateway } from '../../services/im-gateway/src/index.ts';
import { agentLoop, tools, workspace } from '../runs/studio.ts';
import { fakes } from './fakes/index.ts';

export { agentLoop, imGateway };

/** CHANNELS=QQ,SLACK runs the suite on those alone. */
export const KINDS = process.env.CHANNELS?.split(',') ?? Object.keys(fakes);

export const startChannelStack = (more = [imGateway]) =>
  startStack([gateway, workspace, tools, agentLoop, ...more], {
    ROOKERY_ALLOW_HOSTS: '127.0.0.1',
    ROOKERY_PUBLIC_URL: 'https://rookery.example',
  });

/** Past what a double holds exactly. */
let lastId = 2n ** 62n + BigInt(randomInt(2 ** 40)) * 1024n;
export const newMessageId = () => String(++lastId);

/** The words that `echo` repeats. */
const tagsIn = (text) => text.match(/tag\d+/g) ?? [];

/** Answers with the tags in all that the person has said since the last answer. */
export function echo({ messages }) {
  const unanswered = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  return say(`Heard ${unanswered.flatMap(({ text }) => tagsIn(text)).join(' ')}`);
}

/** It needs no new account, whose password would take longer to hash than most tests take. */
async function operatorsTeam(stack) {
  const made = 'mutation { createTeam(name: "Studio") { token user { id } } }';
  return Person.from(stack, (await (await stack.operator()).query(made)).createTeam);
}

/** A team with a fake model, and a bot on a fake platform. */
export class TestChannel implements AsyncDisposable {
  stack;
  owner;
  model;
  platform;
  id;

  static async open(this: void, stack, kind) {
    const [owner, model, platform] = await Promise.all([
      operatorsTeam(stack),
      startFakeModel(),
      fakes[kind](),
    ]);
    model.respond(echo);
    const endpoint = { provider: 'openai-compatible', model: 'fake-1', baseUrl: model.url };
    await owner.mutate('createModel', { ...endpoint, scope: 'TEAM' });
    await owner.mutate('updateProfile', { locale: 'en' }, '__typename');
    const { id } = await owner.mutate('createChannel', {
      kind,
      name: 'Bot',
      settings: platform.settings,
    });
    return Object.assign(new TestChannel(), { stack, owner, model, platform, id });
  }

  /** With the owner linked as `ann`. */
  static async linked(this: void, stack, kind) {
    const channel = await TestChannel.open(stack, kind);
    await channel.link(channel.owner, 'ann');
    return channel;
  }

  async read(selection, person = this.owner) {
    const { channels } = await person.query(`{ channels { ${selection} } }`);
    return channels[0];
  }

  async code(person = this.owner) {
    return (await person.query('mutation { createLinkCode { code } }')).createLinkCode.code;
  }

  async link(person, from, where = {}) {
    const replies = await this.ask(`/link ${await this.code(person)}`, { from, ...where });
    expect(replies).toMatch(/linked as|已绑定/);
  }

  /** Resolves once it is stored, which not every platform is told. */
  async say(text, more = {}) {
    await this.#stored(() => this.platform.say({ id: newMessageId(), from: 'ann', text, ...more }));
  }

  /** Gives the text of all that the bot shows in answer. */
  ask(text, more = {}) {
    return this.shownAfter(() => this.say(text, more));
  }

  /** Clicks, or sends the number where there are no buttons. */
  choose(offer, number, more = {}) {
    if (!this.platform.has.buttons) return this.ask(String(number), { mention: true, ...more });
    const click = { id: newMessageId(), from: 'ann', value: offer.buttons[number - 1].value };
    return this.shownAfter(() => this.#stored(() => this.platform.click({ ...click, ...more })));
  }

  async shownAfter(act) {
    const { shown } = this.platform;
    const before = shown.length;
    await act();
    await this.settled();
    return shown
      .slice(before)
      .map(({ text }) => text ?? '')
      .join('\n');
  }

  /** Waits until nothing is left to do but wait for a person. */
  settled() {
    return eventually(async () => {
      const busy = await this.#rows(`
        SELECT 'arrival' AS what, chat_id FROM im_gateway.arrivals WHERE event IS NOT NULL
        UNION ALL SELECT 'delivery: ' || coalesce(error, ''), chat_id FROM im_gateway.deliveries WHERE state = 'QUEUED'
        UNION ALL SELECT 'run', chat_id FROM im_gateway.follows JOIN agent_loop.runs ON id = run_id
          WHERE active AND (status <> 'WAITING' OR offer IS NULL OR EXISTS (
            SELECT FROM tools.approvals WHERE status <> 'PENDING' AND offer LIKE '%' || id || '%'))`);
      expect(busy).toEqual([]);
    });
  }

  async runs() {
    return (await this.owner.query('{ runs(first: 500) { nodes { id status } } }')).runs.nodes;
  }

  /** Everything that the model has been sent. */
  get prompts() {
    return this.model.requests.map(({ raw }) => raw).join('\n');
  }

  async [Symbol.asyncDispose]() {
    // Not through the API, since im-gateway may be down.
    await this.stack.sql('UPDATE im_gateway.channels SET enabled = false WHERE id = $1', [this.id]);
    const problems = [...this.platform.violations, ...this.model.refusals];
    await Promise.all([this.platform.stop(), this.model.stop()]);
    expect(problems).toEqual([]);
  }

  async #stored(deliver) {
    const count = async () => (await this.#rows('SELECT chat_id FROM im_gateway.arrivals')).length;
    const before = await count();
    await deliver();
    await eventually(async () => expect(await count()).toBeGreaterThan(before));
  }

  #rows(select) {
    return this.stack.sql(
      `SELECT found.* FROM (${select}) found JOIN im_gateway.chats ON id = chat_id WHERE channel_id = $1`,
      [this.id],
    );
  }
}
