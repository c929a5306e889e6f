import type { RawSql } from '#libs/storage';
import { Prisma } from '../generated/client.ts';

/**
 * Each project numbers its cards from a sequence of its own. A counter in a row would stay locked
 * until commit, and make all the runs that add cards to one project take turns.
 */
const sequenceOf = (projectId: string) => `workspace.card_numbers_${projectId.replaceAll('-', '')}`;

export async function startCardNumbers(db: RawSql, projectId: string): Promise<void> {
  await db.$executeRawUnsafe(`CREATE SEQUENCE ${sequenceOf(projectId)} AS int`);
}

export async function dropCardNumbers(db: RawSql, projectIds: string[]): Promise<void> {
  await db.$executeRawUnsafe(`DROP SEQUENCE IF EXISTS ${projectIds.map(sequenceOf).join(', ')}`);
}

/** It stays used if the transaction fails. */
export function nextCardNumber(projectId: string): Prisma.Sql {
  return Prisma.sql`nextval(${sequenceOf(projectId)}::text)::int`;
}
