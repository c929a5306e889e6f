import { Module } from '@nestjs/common';
import { WritesModule } from '../changes/writes.module.ts';
import { ImportsModule } from '../imports/imports.module.ts';
import { ConversationImporter } from './conversation-importer.ts';

/** Reads files of conversations, and hands them to agent-loop, which owns them. */
@Module({ imports: [WritesModule, ImportsModule], providers: [ConversationImporter] })
export class TranscriptsModule {}
