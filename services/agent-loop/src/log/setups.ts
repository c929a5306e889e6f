import { Injectable } from '@nestjs/common';
import { Db } from '../db.ts';
import type { Setup } from '../loop/ports.ts';

const MAX_REMEMBERED = 10_000;

const parseBody: (json: string) => Omit<Setup, 'hash'> = JSON.parse;

/** System text and tools, stored once by hash. Steps name the hash. */
@Injectable()
export class Setups {
  private readonly stored = new Set<string>();

  constructor(private readonly db: Db) {}

  async keep({ hash, system, tools }: Setup): Promise<void> {
    if (this.stored.has(hash)) return;
    const data = [{ hash, body: JSON.stringify({ system, tools }) }];
    await this.db.setup.createMany({ data, skipDuplicates: true });
    if (this.stored.size >= MAX_REMEMBERED) this.stored.clear();
    this.stored.add(hash);
  }

  async read(hash: string): Promise<Setup> {
    const { body } = await this.db.setup.findUniqueOrThrow({ where: { hash } });
    return { hash, ...parseBody(body) };
  }
}
