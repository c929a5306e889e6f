import { Injectable } from '@nestjs/common';
import type { Actor, Call, findItems, ItemHead } from '#libs/contracts';
import { Db } from '../db.ts';
import { Prisma } from '../generated/client.ts';
import { type Head, Kinds } from './kinds.ts';

/** More are read than asked for, because some may be inside something in the trash. */
const SPARE_MATCHES = 200;

@Injectable()
export class ItemsService {
  constructor(
    private readonly db: Db,
    private readonly kinds: Kinds,
  ) {}

  async get(actor: Actor, ids: string[]): Promise<ItemHead[]> {
    const found = await this.kinds.locate(this.db, actor, ids);
    return ids.flatMap((id) => found.get(id) ?? []);
  }

  async find({ actor, input }: Call<typeof findItems>): Promise<ItemHead[]> {
    const { query, types, first } = input;
    const kinds = this.kinds
      .addressable()
      .filter((kind) => types?.includes(kind.entityType) ?? !kind.part);
    if (kinds.length === 0) return [];
    const matches = this.kinds.headsSql(
      actor,
      kinds,
      ({ label }) =>
        Prisma.sql`i.deleted_at IS NULL AND strpos(lower(${Prisma.raw(label)}), lower(${query})) > 0`,
    );
    const best = await this.db.$queryRaw<Head[]>`
      SELECT * FROM (${matches}) found
      ORDER BY strpos(lower(label), lower(${query})) > 1, id DESC LIMIT ${first + SPARE_MATCHES}`;
    const ids = best.map(({ id }) => id);
    return (await this.get(actor, ids)).filter((item) => !item.inTrash).slice(0, first);
  }
}
