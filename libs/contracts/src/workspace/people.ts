import { z } from 'zod';
import { actor, platform, role } from '../actor.ts';
import { channel } from '../channel.ts';
import { byId, byIds, id, instant, line, nothing } from '../fields.ts';
import { anonymousOperation, operation } from '../operation.ts';
import { page, pageInput } from '../pages.ts';

export const emailAddress = line(254)
  .toLowerCase()
  .regex(/^[^\s@]+@[^\s@]+$/, 'Expected an email address');

/** Keyboards compose accents differently, and the same password must work on all of them. */
const password = z.string().max(1000).normalize('NFKC');
export const newPassword = password.min(8, 'Must have at least 8 characters');

const secret = z.string().max(1000).trim();
const displayName = line(200);
/** The gateway sets it. Wrong passwords are counted against it. */
const clientAddress = z.string().max(100);

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const timeZone = line(100).refine(isTimeZone, 'Expected a zone such as Asia/Shanghai');

const user = z.object({ id, name: z.string(), email: z.string() });
export type User = z.infer<typeof user>;

const team = z.object({ id, name: z.string() });
const teamMember = z.object({ user, role });
export type TeamMember = z.infer<typeof teamMember>;

const viewer = teamMember.extend({
  team,
  isOperator: z.boolean(),
  teams: z.array(team),
  locale: z.string().nullable(),
  timeZone: z.string().nullable(),
});
export type Viewer = z.infer<typeof viewer>;

export const session = z.object({ token: z.string(), expiresAt: instant, user });
export type Session = z.infer<typeof session>;

export const getDeployment = anonymousOperation({
  subject: 'workspace.deployment.get',
  input: z.object({}),
  output: z.object({ needsSetup: z.boolean() }),
});

export const setUp = anonymousOperation({
  subject: 'workspace.deployment.set-up',
  input: z.object({
    token: secret,
    teamName: displayName,
    name: displayName,
    email: emailAddress,
    password: newPassword,
  }),
  output: session,
});

/** Whom a token stands for now. Null once it has expired or ended, or its person has left the team. */
export const authenticate = anonymousOperation({
  subject: 'workspace.token.authenticate',
  input: z.object({ token: z.string(), channel: actor.shape.channel }),
  output: actor.nullable(),
});

/** A person's tokens or roles changed, so whoever holds one must authenticate it again. The key is their id. */
export const accessChanged = channel({ subject: 'access-changed', message: nothing });

/** An unknown address and a wrong password give the same answer, in the same time. */
export const signIn = anonymousOperation({
  subject: 'workspace.session.sign-in',
  input: z.object({ email: emailAddress, password, teamId: id.nullish(), clientAddress }),
  output: session,
});

export const signOut = operation({
  subject: 'workspace.session.sign-out',
  input: z.object({}),
  output: nothing,
});

export const switchTeam = operation({
  subject: 'workspace.session.switch-team',
  input: z.object({ teamId: id }),
  output: session,
});

export const createTeam = operation({
  subject: 'workspace.team.create',
  input: z.object({ name: displayName }),
  output: session,
});

export const getViewer = operation({
  subject: 'workspace.profile.get',
  input: z.object({}),
  output: viewer,
});

export const updateProfile = operation({
  subject: 'workspace.profile.update',
  input: z.object({
    name: displayName.optional(),
    locale: z.enum(['en', 'zh-CN']).nullish(),
    timeZone: timeZone.nullish(),
  }),
  output: viewer,
});

export const changePassword = operation({
  subject: 'workspace.profile.change-password',
  input: z.object({ current: password, next: newPassword, clientAddress }),
  output: nothing,
});

/** Those who are or were in the caller's team. */
export const getUsers = operation({
  subject: 'workspace.user.get',
  input: byIds,
  output: z.array(user),
});

export const listMembers = operation({
  subject: 'workspace.member.list',
  input: z.object(pageInput),
  output: page(teamMember),
});

export const setMemberRole = operation({
  subject: 'workspace.member.set-role',
  input: z.object({ userId: id, role }),
  output: teamMember,
});

/** For admins, and for anyone who removes themselves. */
export const removeMember = operation({
  subject: 'workspace.member.remove',
  input: z.object({ userId: id }),
  output: nothing,
});

/** Replaces any open invite for the same address. */
export const createInvite = operation({
  subject: 'workspace.invite.create',
  input: z.object({
    email: emailAddress,
    role: role.nullish().transform((given) => given ?? 'MEMBER'),
  }),
  output: z.object({ token: z.string() }),
});

export const listInvites = operation({
  subject: 'workspace.invite.list',
  input: z.object(pageInput),
  output: page(z.object({ id, email: z.string(), role, expiresAt: instant })),
});

export const revokeInvite = operation({
  subject: 'workspace.invite.revoke',
  input: byId,
  output: nothing,
});

export const previewInvite = anonymousOperation({
  subject: 'workspace.invite.preview',
  input: z.object({ token: secret }),
  output: z.object({ teamName: z.string(), email: z.string(), hasAccount: z.boolean() }),
});

/** What `acceptInvite` demands of someone who has no account yet. */
export const newAccount = z.object({ name: displayName, password: newPassword });

export const acceptInvite = anonymousOperation({
  subject: 'workspace.invite.accept',
  input: z.object({ token: secret, name: z.string(), password, clientAddress }),
  output: session,
});

/** How a linked person acts from a chat platform, as of now. Null once they have left the team. */
export const findChatActor = anonymousOperation({
  subject: 'workspace.member.chat-actor',
  input: z.object({ teamId: id, userId: id, channel: platform }),
  output: z
    .object({
      actor,
      name: z.string(),
      locale: z.string().nullable(),
      timeZone: z.string().nullable(),
    })
    .nullable(),
});
