import { Injectable } from '@nestjs/common';
import { type Actor, notFound } from '#libs/contracts';
import { cardIdsOf } from '../boards/card-refs.ts';
import { Db } from '../db.ts';

/** Lets an operation on items of any kind take a card's key for its id. It checks no access. */
@Injectable()
export class ItemRefs {
  constructor(private readonly db: Db) {}

  async ids(actor: Actor, refs: string[]): Promise<string[]> {
    const found = await cardIdsOf(this.db, actor, refs);
    return refs.map((ref) => idIn(found, ref));
  }

  async id(actor: Actor, ref: string): Promise<string> {
    return idIn(await cardIdsOf(this.db, actor, [ref]), ref);
  }

  /** The same call, with only ids in `ids`. */
  async inCall<Call extends { actor: Actor; input: { ids: string[] } }>(call: Call): Promise<Call> {
    return { ...call, input: { ...call.input, ids: await this.ids(call.actor, call.input.ids) } };
  }
}

function idIn(found: Map<string, string>, ref: string): string {
  const id = found.get(ref);
  if (!id) throw notFound('item');
  return id;
}
