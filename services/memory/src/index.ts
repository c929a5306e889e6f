import { Module } from '@nestjs/common';
import type { Service } from '#libs/runtime';
import { providePostgres } from '#libs/storage';
import { Db } from './db.ts';
import { settings } from './settings.ts';

@Module({
  controllers: [],
  providers: [providePostgres('memory'), Db],
})
class MemoryModule {}

export const service: Service = { name: 'memory', settings, module: MemoryModule };
