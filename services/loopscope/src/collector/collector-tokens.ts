import { hash, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  type Actor,
  AppError,
  type Call,
  type CollectorToken,
  type createCollectorToken,
  getViewer,
  hasCode,
  hasRole,
  notFound,
  requireRole,
} from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { newId } from '#libs/storage';
import { Db } from '../db.ts';
import type { CollectorToken as Row } from '../generated/client.ts';

const MAX_PER_PERSON = 50;

/** Tokens that can send spans and do nothing else. Only their hashes are kept. */
@Injectable()
export class CollectorTokens {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
  ) {}

  async create({ actor, input }: Call<typeof createCollectorToken>) {
    requireRole(actor, 'MEMBER');
    const { teamId, userId } = actor;
    if ((await this.db.collectorToken.count({ where: { teamId, userId } })) >= MAX_PER_PERSON) {
      throw new AppError(
        'TOO_LARGE',
        `You can have ${MAX_PER_PERSON} collector tokens. Revoke one first.`,
      );
    }
    const secret = `rkc_${randomBytes(32).toString('base64url')}`;
    const row = await this.db.collectorToken.create({
      data: {
        id: newId(),
        teamId,
        userId,
        name: input.name,
        shared: input.shared ?? false,
        hash: hash('sha256', secret),
      },
    });
    return { secret, token: toToken(row) };
  }

  async list(actor: Actor): Promise<CollectorToken[]> {
    const rows = await this.db.collectorToken.findMany({
      where: managedBy(actor),
      orderBy: { id: 'desc' },
    });
    return rows.map(toToken);
  }

  async revoke(actor: Actor, id: string): Promise<null> {
    const { count } = await this.db.collectorToken.deleteMany({
      where: { id, ...managedBy(actor) },
    });
    if (count === 0) throw notFound('token');
    return null;
  }

  find(secret: string): Promise<Row | null> {
    return this.db.collectorToken.findUnique({ where: { hash: hash('sha256', secret) } });
  }

  async check(secret: string): Promise<{ id: string } | null> {
    const token = await this.find(secret);
    if (!token) return null;
    const { id, teamId, userId } = token;
    const actor: Actor = { teamId, userId, role: 'VIEWER', channel: 'api' };
    try {
      return hasRole(await this.bus.call(getViewer, {}, { actor }), 'MEMBER') ? { id } : null;
    } catch (error) {
      if (hasCode(error, 'NOT_FOUND')) return null;
      throw error;
    }
  }
}

function managedBy(actor: Actor) {
  return { teamId: actor.teamId, userId: hasRole(actor, 'ADMIN') ? undefined : actor.userId };
}

function toToken({ id, name, userId, shared, createdAt }: Row): CollectorToken {
  return { id, name, userId, shared, createdAt: createdAt.toISOString() };
}
