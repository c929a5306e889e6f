import { Module } from '@nestjs/common';
import { Outbox } from '#libs/storage';
import { SqlWrites, WorkspaceWrites } from './workspace-writes.ts';

/** Import it to inject `WorkspaceWrites` or `SqlWrites`. */
@Module({ providers: [Outbox, WorkspaceWrites, SqlWrites], exports: [WorkspaceWrites, SqlWrites] })
export class WritesModule {}
