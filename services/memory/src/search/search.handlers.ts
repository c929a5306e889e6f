import { Controller } from '@nestjs/common';
import {
  type Call,
  countSearchBacklog,
  readSearchStatus,
  rebuildSearch,
  requireRole,
  search,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { Db } from '../db.ts';
import { SearchEngine } from './engine.ts';
import { Backlog } from './feed/backlog.ts';
import { Indexer } from './indexer.ts';
import { enqueueRebuild } from './queue.ts';
import { Embedder } from './vectors/embedder.ts';

@Controller()
export class SearchHandlers {
  constructor(
    private readonly db: Db,
    private readonly engine: SearchEngine,
    private readonly backlog: Backlog,
    private readonly indexer: Indexer,
    private readonly embedder: Embedder,
  ) {}

  @Handle(search)
  search({ actor, input }: Call<typeof search>) {
    return this.engine.search(actor, input);
  }

  @Handle(countSearchBacklog)
  countBacklog({ actor }: Call<typeof countSearchBacklog>) {
    return this.backlog.count(actor.teamId);
  }

  @Handle(readSearchStatus)
  status({ actor }: Call<typeof readSearchStatus>) {
    requireRole(actor, 'ADMIN');
    return this.embedder.status(actor.teamId);
  }

  @Handle(rebuildSearch)
  async rebuild({ actor }: Call<typeof rebuildSearch>) {
    requireRole(actor, 'ADMIN');
    await enqueueRebuild(this.db, actor.teamId);
    this.indexer.soon(actor.teamId);
    return null;
  }
}
