import { Injectable } from '@nestjs/common';
import { Postgres, type RawSql } from '#libs/storage';
import { type Prisma, PrismaClient } from './generated/client.ts';

export type Tx = Prisma.TransactionClient;

/** Runs SQL alone (`Postgres`) or inside a transaction (`sqlIn`). */
export type Sql = Pick<Postgres, 'query'>;

@Injectable()
export class Db extends PrismaClient {
  constructor(postgres: Postgres) {
    super(postgres.prismaOptions());
  }
}

export function sqlIn(tx: RawSql): Sql {
  return { query: (text, values = []) => tx.$queryRawUnsafe(text, ...values) };
}
