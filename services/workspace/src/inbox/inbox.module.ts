import { Module } from '@nestjs/common';
import { Announcer } from './announcer.ts';
import { InboxHandlers } from './inbox.handlers.ts';
import { InboxService } from './inbox.service.ts';

@Module({ controllers: [InboxHandlers], providers: [Announcer, InboxService] })
export class InboxModule {}
