import { hash, randomInt } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type Actor, AppError } from '#libs/contracts';
import { Db } from '../db.ts';

/** Without the characters that are mistaken for each other. */
const ALPHABET = '23456789ABCDEFGHJKMNPQRSTUVWXYZ';
const LENGTH = 10;
const LIFE_MS = 600_000;

const hashOf = (typed: string) => hash('sha256', typed.toUpperCase().replaceAll(/[^\dA-Z]/g, ''));

/** One-time codes, of which only the hashes are kept. */
@Injectable()
export class LinkCodes {
  constructor(private readonly db: Db) {}

  async create({ teamId, userId, agentId }: Actor) {
    // A linked account can approve, which an agent's token never may.
    if (agentId) throw new AppError('FORBIDDEN', 'Only a person can link a chat account.');
    const code = Array.from({ length: LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join(
      '',
    );
    const expiresAt = new Date(Date.now() + LIFE_MS);
    const fresh = { hash: hashOf(code), expiresAt, arrivalId: null };
    await this.db.linkCode.upsert({
      where: { teamId_userId: { teamId, userId } },
      create: { teamId, userId, ...fresh },
      update: fresh,
    });
    return { code, expiresAt: expiresAt.toISOString() };
  }

  /** Done as a message comes in, so that whoever reads a code in a group is too late to use it. */
  async claim(teamId: string, typed: string, arrivalId: string): Promise<void> {
    await this.db.linkCode.updateMany({
      where: { teamId, hash: hashOf(typed), arrivalId: null, expiresAt: { gt: new Date() } },
      data: { arrivalId },
    });
  }

  /** The person whose code that message claimed. */
  async claimedBy(teamId: string, arrivalId: string): Promise<string | undefined> {
    return (await this.db.linkCode.findFirst({ where: { teamId, arrivalId } }))?.userId;
  }
}
