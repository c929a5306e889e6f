import { Module } from '@nestjs/common';
import { provideOutbound } from '#libs/outbound';
import { SearchEngine } from './engine.ts';
import { Backlog } from './feed/backlog.ts';
import { FeedHandlers } from './feed/feed.handlers.ts';
import { LostNotices } from './feed/lost-notices.ts';
import { Hits } from './hits.ts';
import { Indexer } from './indexer.ts';
import { SearchHandlers } from './search.handlers.ts';
import { Merger } from './segments/merger.ts';
import { SegmentReader } from './segments/segment-reader.ts';
import { Sources } from './sources.ts';
import { Embedder } from './vectors/embedder.ts';
import { Meaning } from './vectors/meaning.ts';
import { TeamModels } from './vectors/team-model.ts';
import { VectorStore } from './vectors/vector-store.ts';

const words = [Backlog, Hits, Indexer, LostNotices, Merger, SearchEngine, SegmentReader, Sources];
const vectors = [Embedder, Meaning, TeamModels, VectorStore, provideOutbound];

@Module({
  controllers: [SearchHandlers, FeedHandlers],
  providers: [...words, ...vectors],
  exports: [Indexer, SearchEngine, Sources],
})
export class SearchModule {}
