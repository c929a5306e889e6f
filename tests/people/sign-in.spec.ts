import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { authenticate } from '#libs/contracts';
import { checkConfig } from '#libs/runtime';
import { ApiClient, expectRefusal, PASSWORD, redisUrl, startStack } from '#libs/testing';
import { service as gateway } from '../../gateway/src/index.ts';
import { service as workspace } from '../../services/workspace/src/index.ts';

let stack;
afterEach(() => stack.stop());

/** Every test file shares one Redis, so each caller claims an address of its own, as a proxy would. */
function from(
  address = `2001:db8::${randomBytes(2).toString('hex')}:${randomBytes(2).toString('hex')}`,
) {
  const client = stack.anonymous();
  const send = client.fetch.bind(client);
  client.fetch = (path, init) =>
    send(path, { ...init, headers: { ...init.headers, 'x-forwarded-for': address } });
  return client;
}
const signIn = (client, email, password) => client.mutate('signIn', { email, password }, 'token');
const failureOf = (request) => request.catch(({ code, message }) => ({ code, message }));
const times = (count, work) => Promise.all(Array.from({ length: count }, work));

describe('set-up', () => {
  const noAdmin = { ROOKERY_ADMIN_EMAIL: '', ROOKERY_ADMIN_PASSWORD: '' };
  const setUp = (token) =>
    stack.anonymous().mutate(
      'setUp',
      {
        token,
        teamName: 'Studio',
        name: 'Owner',
        email: 'owner@example.com',
        password: PASSWORD,
      },
      'token',
    );
  const needsSetup = async () =>
    (await stack.anonymous().query('{ deployment { needsSetup } }')).deployment.needsSetup;

  it('works once, and only with the token', async () => {
    const token = randomUUID();
    stack = await startStack([gateway, workspace], { ...noAdmin, ROOKERY_SETUP_TOKEN: token });
    await expectRefusal(setUp('another'), 'FORBIDDEN');
    expect(await needsSetup()).toBe(true);
    const results = await times(3, () => failureOf(setUp(token)));
    expect(results.filter(({ code }) => code === 'CONFLICT')).toHaveLength(2);
    const owner = new ApiClient(stack.url, results.find((result) => result.token).token);
    expect((await owner.query('{ viewer { role isOperator } }')).viewer).toEqual({
      role: 'OWNER',
      isOperator: true,
    });
    expect(await needsSetup()).toBe(false);
  });

  it('is closed when no token is set', async () => {
    stack = await startStack([gateway, workspace], noAdmin);
    await expectRefusal(setUp(''), 'FORBIDDEN');
  });

  it('makes one owner when replicas start together, and never resets the password', async () => {
    stack = await startStack([gateway, workspace, { ...workspace }, { ...workspace }]);
    await stack.start({ ...workspace }, { ROOKERY_ADMIN_PASSWORD: 'a later password' });
    expect(await stack.sql('SELECT password_hash FROM workspace.users, workspace.teams')).toEqual([
      { password_hash: expect.stringMatching(/^\$argon2id\$/) },
    ]);
    expect((await stack.operator()).actor.role).toBe('OWNER');
  });

  it('names a bad setting, and not its value', async () => {
    stack = await startStack([]);
    for (const [env, message] of [
      [
        { ROOKERY_ADMIN_PASSWORD: '' },
        'ROOKERY_ADMIN_EMAIL and ROOKERY_ADMIN_PASSWORD must be set together.',
      ],
      [
        { ROOKERY_ADMIN_PASSWORD: 'short' },
        'ROOKERY_ADMIN_PASSWORD must have 8 to 1000 characters.',
      ],
      [{ ROOKERY_ADMIN_EMAIL: 'nobody' }, 'ROOKERY_ADMIN_EMAIL must be an email address.'],
      [{ ROOKERY_MASTER_KEY: 'c2hvcnQ=' }, 'ROOKERY_MASTER_KEY must be 32 bytes in base64'],
      [{ LLM_MODEL: 'm' }, 'LLM_BASE_URL must be set'],
      [{ LLM_API_KEY: 'k' }, 'LLM_MODEL must be set'],
      [{ LLM_MODEL: 'm', LLM_PROVIDER: 'openai' }, 'LLM_API_KEY must be set'],
      [{ LLM_MODEL: 'm', LLM_PROVIDER: 'nobody' }, 'LLM_PROVIDER must be one of openai,'],
      [
        { LLM_MODEL: 'm', LLM_BASE_URL: 'localhost:11434' },
        'LLM_BASE_URL must start with https://',
      ],
    ]) {
      expect(() => checkConfig(workspace, { ...stack.env, ...env })).toThrow(message);
    }
  });
});

describe('sessions', () => {
  beforeEach(async () => (stack = await startStack([gateway, workspace])));

  it('ends at sign-out, at expiry, and elsewhere when the password changes', async () => {
    const owner = await stack.newTeam();
    const [left, expired, other] = await times(3, async () => {
      const { token } = await signIn(from(), owner.email.toUpperCase(), PASSWORD);
      return new ApiClient(stack.url, token);
    });
    expect(JSON.stringify(await stack.sql('SELECT * FROM workspace.tokens'))).not.toContain(
      left.token,
    );
    await left.query('mutation { signOut }');
    const { tokenId } = await stack.bus.call(authenticate, {
      token: expired.token,
      channel: 'api',
    });
    await stack.sql('UPDATE workspace.tokens SET expires_at = now() WHERE id = $1', [tokenId]);
    for (const ended of [left, expired])
      await expectRefusal(ended.query('{ me { id } }'), 'UNAUTHENTICATED');

    const change = (current) =>
      owner.mutate('changePassword', { current, next: 'caf\u00E9 au lait' }, '');
    await expectRefusal(change('not this one'), 'INVALID');
    await other.query('{ me { id } }');
    await change(PASSWORD);
    await expectRefusal(other.query('{ me { id } }'), 'UNAUTHENTICATED');
    await owner.query('{ me { id } }');
    await expectRefusal(signIn(from(), owner.email, PASSWORD), 'UNAUTHENTICATED');
    await signIn(from(), owner.email, 'cafe\u0301 au lait');
  });

  it("does not let an agent's token make a person's session or an invite", async () => {
    const owner = await stack.newTeam();
    const agentId = randomUUID();
    await stack.sql(
      `UPDATE workspace.tokens SET kind = 'AGENT', agent_id = $1 WHERE user_id = $2`,
      [agentId, owner.id],
    );
    expect(
      await stack.bus.call(authenticate, { token: owner.token, channel: 'api' }),
    ).toMatchObject({ agentId, userId: owner.id });
    await expectRefusal(
      owner.query(`mutation { switchTeam(teamId: "${owner.teamId}") { token } }`),
      'FORBIDDEN',
    );
    await expectRefusal(
      owner.mutate('createInvite', { email: 'a@example.com' }, 'token'),
      'FORBIDDEN',
    );
  });

  it('keeps the operator in a team, so that they can always sign in', async () => {
    const operator = await stack.operator();
    const owner = await stack.invite(operator, 'OWNER');
    await expectRefusal(
      owner.query(`mutation { removeMember(userId: "${operator.id}") }`),
      'CONFLICT',
    );
    await operator.query('{ me { id } }');
  });

  it('throttles an account from any address, and treats an unknown one alike', async () => {
    const owner = await stack.newTeam();
    await times(15, () => signIn(from(), owner.email, PASSWORD));
    const answersFor = async (email) => {
      const answers = await times(12, () => failureOf(signIn(from(), email, 'a wrong guess')));
      return answers.toSorted((a, b) => a.code.localeCompare(b.code));
    };
    const known = await answersFor(owner.email);
    expect(known.filter(({ code }) => code === 'UNAUTHENTICATED')).toHaveLength(10);
    expect(await answersFor(`${randomUUID()}@example.com`)).toEqual(known);
    await expectRefusal(signIn(from(), owner.email, PASSWORD), 'RATE_LIMITED', 'Try again in');
  });

  it('throttles an address across accounts', async () => {
    const owner = await stack.newTeam();
    const guesser = from();
    for (let batch = 0; batch < 10; batch++) {
      await times(10, () =>
        expectRefusal(signIn(guesser, `${randomUUID()}@example.com`, PASSWORD), 'UNAUTHENTICATED'),
      );
    }
    await expectRefusal(signIn(guesser, owner.email, PASSWORD), 'RATE_LIMITED');
    await signIn(from(), owner.email, PASSWORD);
  });
});

it('serves requests, and still throttles passwords, while Redis is down', async () => {
  const url = new URL(redisUrl());
  const { port, hostname } = url;
  const links = [];
  const relay = createServer((link) => {
    links.push(link);
    pipeline(link, connect(port, hostname), link, () => {});
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
  url.host = `127.0.0.1:${relay.address().port}`;
  stack = await startStack([gateway, workspace], {
    REDIS_URL: url.href,
    ROOKERY_RATE_LIMIT: '1000',
  });
  relay.close();
  for (const link of links) link.destroy();

  const owner = await stack.newTeam();
  await times(10, () =>
    expectRefusal(signIn(from(), owner.email, 'a wrong guess'), 'UNAUTHENTICATED'),
  );
  await expectRefusal(signIn(from(), owner.email, PASSWORD), 'RATE_LIMITED');
});
