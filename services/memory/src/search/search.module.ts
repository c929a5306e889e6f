import { Module } from '@nestjs/common';
import { SearchEngine } from './engine.ts';
import { Backlog } from './feed/backlog.ts';
import { FeedHandlers } from './feed/feed.handlers.ts';
import { Hits } from './hits.ts';
import { Indexer } from './indexer.ts';
import { SearchHandlers } from './search.handlers.ts';
import { Merger } from './segments/merger.ts';
import { SegmentReader } from './segments/segment-reader.ts';
import { Sources } from './sources.ts';

@Module({
  controllers: [SearchHandlers, FeedHandlers],
  providers: [Backlog, Hits, Indexer, Merger, SearchEngine, SegmentReader, Sources],
  exports: [Indexer, SearchEngine, Sources],
})
export class SearchModule {}
