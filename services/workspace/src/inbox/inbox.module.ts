import { Module } from '@nestjs/common';
import { WritesModule } from '../changes/writes.module.ts';
import { Announcer } from './announcer.ts';
import { InboxHandlers } from './inbox.handlers.ts';
import { InboxService } from './inbox.service.ts';
import { VisitsService } from './visits.service.ts';

@Module({
  imports: [WritesModule],
  controllers: [InboxHandlers],
  providers: [Announcer, InboxService, VisitsService],
})
export class InboxModule {}
