import { Injectable } from '@nestjs/common';
import { Postgres } from '#libs/storage';
import { PrismaClient } from './generated/client.ts';

@Injectable()
export class Db extends PrismaClient {
  constructor(postgres: Postgres) {
    super(postgres.prismaOptions());
  }
}
