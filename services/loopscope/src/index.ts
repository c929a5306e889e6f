import { Module } from '@nestjs/common';
import type { Service } from '#libs/runtime';
import { providePostgres } from '#libs/storage';
import { Db } from './db.ts';
import { settings } from './settings.ts';
import { SpansHandlers } from './spans/spans.handlers.ts';
import { SpansService } from './spans/spans.service.ts';

@Module({
  controllers: [SpansHandlers],
  providers: [providePostgres('loopscope'), Db, SpansService],
})
class LoopscopeModule {}

export const service: Service = { name: 'loopscope', settings, module: LoopscopeModule };
