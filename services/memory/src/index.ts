import { Module } from '@nestjs/common';
import type { Service } from '#libs/runtime';
import { MemoriesModule } from './memories/memories.module.ts';
import { SearchModule } from './search/search.module.ts';
import { settings } from './settings.ts';
import { StorageModule } from './storage.module.ts';

@Module({ imports: [StorageModule, SearchModule, MemoriesModule] })
class MemoryModule {}

export const service: Service = { name: 'memory', settings, module: MemoryModule };
