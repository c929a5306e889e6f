import { Global, Module } from '@nestjs/common';
import { Postgres, providePostgres } from '#libs/storage';
import { Db } from './db.ts';

/** What every feature may inject without importing it. */
@Global()
@Module({ providers: [providePostgres('memory'), Db], exports: [Postgres, Db] })
export class StorageModule {}
