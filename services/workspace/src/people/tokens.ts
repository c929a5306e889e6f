import { hash, randomBytes } from 'node:crypto';
import type { Session } from '#libs/contracts';
import { newId } from '#libs/storage';
import type { Tx } from '../db.ts';
import { membershipOf, publicUser } from './access.ts';

const SESSION_DAYS = 30;

/** A token has 256 random bits, so a fast hash is enough. */
export function hashToken(token: string): string {
  return hash('sha256', token, 'base64url');
}

/** The token goes to its holder once. Only `stored` is kept. */
export function newToken(lifeDays: number) {
  const token = `rk_${randomBytes(32).toString('base64url')}`;
  const expiresAt = new Date(Date.now() + lifeDays * 86_400_000);
  return { token, stored: { id: newId(), hash: hashToken(token), expiresAt } };
}

export async function startSession(tx: Tx, teamId: string, userId: string): Promise<Session> {
  const { token, stored } = newToken(SESSION_DAYS);
  const { user } = await tx.membership.update({
    where: membershipOf({ teamId, userId }),
    data: { signedInAt: new Date(), tokens: { create: { ...stored, kind: 'SESSION' } } },
    select: { user: { select: publicUser } },
  });
  return { token, expiresAt: stored.expiresAt.toISOString(), user };
}
