import { Injectable } from '@nestjs/common';
import type { Actor } from '#libs/contracts';
import { Outbox, Postgres, Writes } from '#libs/storage';
import { Db, type Tx } from './db.ts';

/** This service's write path. An actor's rights are those that its call carries. */
@Injectable()
export class ToolWrites extends Writes<Tx> {
  constructor(
    protected readonly db: Db,
    postgres: Postgres,
    outbox: Outbox,
  ) {
    super(db, postgres, outbox);
  }

  protected async admit(_: Tx, actor: Actor): Promise<Actor> {
    return actor;
  }
}
