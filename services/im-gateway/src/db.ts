import { Injectable } from '@nestjs/common';
import { Postgres } from '#libs/storage';
import { type Prisma, PrismaClient } from './generated/client.ts';

@Injectable()
export class Db extends PrismaClient {
  constructor(postgres: Postgres) {
    super(postgres.prismaOptions());
  }
}

export type Tx = Prisma.TransactionClient;
