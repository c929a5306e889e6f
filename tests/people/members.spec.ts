import { randomUUID } from 'node:crypto';
import { checkMembers, getUsers } from '#libs/contracts';
import { ApiClient, expectRefusal, PASSWORD, startStack } from '#libs/testing';
import { service as gateway } from '../../gateway/src/index.ts';
import { service as workspace } from '../../services/workspace/src/index.ts';

let stack;
beforeAll(async () => (stack = await startStack([gateway, workspace])));
afterAll(() => stack.stop());

const newEmail = () => `${randomUUID()}@example.com`;
const invite = async (by, email = newEmail(), role = 'MEMBER') =>
  (await by.mutate('createInvite', { email, role }, 'token')).token;
const accept = (client, token, password = PASSWORD) =>
  client.mutate('acceptInvite', { token, name: 'New', password }, 'token user { id name email }');
const setRole = (by, { id }, role) =>
  by.query(`mutation { setMemberRole(userId: "${id}", role: ${role}) { role } }`);
const remove = (by, { id }) => by.query(`mutation { removeMember(userId: "${id}") }`);

describe('invites', () => {
  it('shows what it is for, is stored hashed, and works once', async () => {
    const owner = await stack.newTeam();
    const email = newEmail();
    const token = await invite(owner, ` ${email.toUpperCase()} `, 'VIEWER');
    const preview = `{ invitePreview(token: "${token}") { teamName email hasAccount } }`;
    expect((await stack.anonymous().query(preview)).invitePreview).toEqual({
      teamName: 'Studio',
      email,
      hasAccount: false,
    });
    expect(JSON.stringify(await stack.sql('SELECT * FROM workspace.invites'))).not.toContain(token);
    await expectRefusal(accept(stack.anonymous(), token, 'short'), 'INVALID');

    const results = await Promise.allSettled([1, 2, 3].map(() => accept(stack.anonymous(), token)));
    const joined = results.filter(({ status }) => status === 'fulfilled');
    expect(joined).toHaveLength(1);
    const { viewer } = await new ApiClient(stack.url, joined[0].value.token).query(
      '{ viewer { role isOperator team { id } } }',
    );
    expect(viewer).toEqual({ role: 'VIEWER', isOperator: false, team: { id: owner.teamId } });
    await expectRefusal(stack.anonymous().query(preview), 'NOT_FOUND');
    await expectRefusal(invite(owner, email), 'CONFLICT');
  });

  it('stops working when it expires, is withdrawn or is replaced', async () => {
    const [owner, stranger] = [await stack.newTeam(), await stack.newTeam()];
    const [late, repeated] = [newEmail(), newEmail()];
    const tokens = [
      await invite(owner, late),
      await invite(owner, repeated),
      await invite(owner, repeated),
    ];
    await stack.sql(
      `UPDATE workspace.invites SET expires_at = now() - interval '1 s' WHERE email = $1`,
      [late],
    );
    const { invites } = await owner.query('{ invites { totalCount nodes { id email } } }');
    expect(invites).toMatchObject({ totalCount: 1, nodes: [{ email: repeated }] });
    const revoke = `mutation { revokeInvite(id: "${invites.nodes[0].id}") }`;
    await expectRefusal(stranger.query(revoke), 'NOT_FOUND');
    await owner.query(revoke);
    for (const token of tokens) await expectRefusal(accept(stack.anonymous(), token), 'NOT_FOUND');
  });

  it('never gives more than its sender may give, then or now', async () => {
    const owner = await stack.newTeam();
    const [admin, member] = [await stack.invite(owner, 'ADMIN'), await stack.invite(owner)];
    await expectRefusal(invite(member), 'FORBIDDEN');
    await expectRefusal(member.query('{ invites { totalCount } }'), 'FORBIDDEN');
    await expectRefusal(invite(admin, newEmail(), 'OWNER'), 'FORBIDDEN');
    await expectRefusal(invite(admin, 'not an address'), 'INVALID');
    const token = await invite(admin, newEmail(), 'ADMIN');
    await setRole(owner, admin, 'MEMBER');
    await expectRefusal(accept(stack.anonymous(), token), 'NOT_FOUND');
  });

  it('adds an existing account only for its holder, who can then switch teams', async () => {
    const [owner, other] = [await stack.newTeam(), await stack.newTeam()];
    const switchTo = (teamId) =>
      other.query(`mutation { switchTeam(teamId: "${teamId}") { token } }`);
    await expectRefusal(switchTo(owner.teamId), 'NOT_FOUND');
    const token = await invite(owner, other.email);
    await expectRefusal(accept(stack.anonymous(), token), 'UNAUTHENTICATED');
    await expectRefusal(accept(owner, token), 'UNAUTHENTICATED');
    expect((await accept(other, token, '')).user).toMatchObject({ id: other.id, name: other.name });

    const viewerOf = async (session) =>
      (await new ApiClient(stack.url, session.token).query('{ viewer { role teams { id } } }'))
        .viewer;
    const signIn = () =>
      stack.anonymous().mutate('signIn', { email: other.email, password: PASSWORD }, 'token');
    expect(await viewerOf(await signIn())).toEqual({
      role: 'MEMBER',
      teams: [{ id: other.teamId }, { id: owner.teamId }],
    });
    await switchTo(other.teamId);
    expect((await viewerOf(await signIn())).role).toBe('OWNER');
  });

  it('lets someone who is in no team come back with their password', async () => {
    const owner = await stack.newTeam();
    const member = await stack.invite(owner);
    await remove(owner, member);
    const token = await invite(owner, member.email);
    await expectRefusal(accept(stack.anonymous(), token, 'another password'), 'UNAUTHENTICATED');
    expect((await accept(stack.anonymous(), token)).user.id).toBe(member.id);
  });
});

describe('members', () => {
  it('pages in the order of joining', async () => {
    const owner = await stack.newTeam();
    const member = await stack.invite(owner, 'VIEWER');
    const list = async (after) =>
      (
        await member.query(
          'query ($after: String) { members(first: 2, after: $after) { totalCount nodes { user { id } } pageInfo { hasNextPage endCursor } } }',
          { after },
        )
      ).members;
    const first = await list(null);
    const second = await list(first.pageInfo.endCursor);
    const ids = [...first.nodes, ...second.nodes].map(({ user }) => user.id);
    expect(ids).toEqual([(await stack.operator()).id, owner.id, member.id]);
    expect(second).toMatchObject({ totalCount: 3, pageInfo: { hasNextPage: false } });
    await expectRefusal(list('nonsense'), 'INVALID');
  });

  it('keeps roles within the rights of whoever changes them', async () => {
    const [owner, stranger] = [await stack.newTeam(), await stack.newTeam()];
    const [admin, member] = [await stack.invite(owner, 'ADMIN'), await stack.invite(owner)];
    await expectRefusal(setRole(member, member, 'ADMIN'), 'FORBIDDEN');
    await expectRefusal(setRole(admin, admin, 'OWNER'), 'FORBIDDEN');
    await expectRefusal(setRole(admin, owner, 'VIEWER'), 'FORBIDDEN');
    await expectRefusal(remove(admin, owner), 'FORBIDDEN');
    await expectRefusal(remove(stranger, member), 'NOT_FOUND');
    await expectRefusal(
      owner.query('mutation { createTeam(name: "Mine") { token } }'),
      'FORBIDDEN',
    );
    await setRole(admin, member, 'VIEWER');
    expect((await member.query('{ viewer { role } }')).viewer.role).toBe('VIEWER');
  });

  it('keeps an owner when both step down at once', async () => {
    const first = await stack.newTeam();
    const second = await stack.invite(first, 'OWNER');
    await remove(first, await stack.operator());
    const results = await Promise.allSettled([
      setRole(first, first, 'MEMBER'),
      remove(second, second),
    ]);
    expect(results.map(({ reason }) => reason?.code).filter(Boolean)).toEqual(['CONFLICT']);
  });

  it('ends the sessions of someone who is removed, and still knows their name', async () => {
    const [owner, stranger] = [await stack.newTeam(), await stack.newTeam()];
    const member = await stack.invite(owner);
    const userIds = [member.id, owner.id, owner.id];
    await owner.call(checkMembers, { userIds });
    await remove(owner, member);
    await expectRefusal(member.query('{ me { id } }'), 'UNAUTHENTICATED');
    await expectRefusal(owner.call(checkMembers, { userIds }), 'NOT_FOUND');
    expect(await owner.call(getUsers, { ids: [member.id, stranger.id] })).toEqual([
      { id: member.id, name: member.name, email: member.email },
    ]);
  });

  it('changes only the given parts of a profile', async () => {
    const owner = await stack.newTeam();
    const update = (input) => owner.mutate('updateProfile', input, 'locale timeZone user { name }');
    await update({ name: '张伟', locale: 'zh-CN', timeZone: 'Asia/Shanghai' });
    expect(await update({ locale: null })).toEqual({
      locale: null,
      timeZone: 'Asia/Shanghai',
      user: { name: '张伟' },
    });
    for (const input of [
      { timeZone: 'Mars/Base' },
      { locale: 'xx' },
      { name: ' ' },
      { name: null },
    ]) {
      await expectRefusal(update(input), 'INVALID');
    }
  });
});
