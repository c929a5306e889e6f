import { Module } from '@nestjs/common';
import { Outbox } from '#libs/storage';
import { Kinds } from './kinds.ts';
import { SqlWrites, WorkspaceWrites } from './workspace-writes.ts';

/** Import it to inject `WorkspaceWrites`, `SqlWrites` or `Kinds`. */
@Module({
  providers: [Outbox, WorkspaceWrites, SqlWrites, Kinds],
  exports: [WorkspaceWrites, SqlWrites, Kinds],
})
export class WritesModule {}
