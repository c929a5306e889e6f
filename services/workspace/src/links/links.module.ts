import { Module } from '@nestjs/common';
import { WritesModule } from '../changes/writes.module.ts';
import { LinksHandlers } from './links.handlers.ts';
import { LinksService } from './links.service.ts';

@Module({ imports: [WritesModule], controllers: [LinksHandlers], providers: [LinksService] })
export class LinksModule {}
