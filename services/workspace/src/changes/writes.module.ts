import { Module } from '@nestjs/common';
import { Outbox } from '#libs/storage';
import { WorkspaceWrites } from './workspace-writes.ts';

/** Import it to inject `WorkspaceWrites`. */
@Module({ providers: [Outbox, WorkspaceWrites], exports: [WorkspaceWrites] })
export class WritesModule {}
