import { Module } from '@nestjs/common';
import { BoardsModule } from './boards/boards.module.ts';
import { ChangesModule } from './changes/changes.module.ts';
import { PeopleModule } from './people/people.module.ts';
import { StorageModule } from './storage.module.ts';

@Module({ imports: [StorageModule, BoardsModule, ChangesModule, PeopleModule] })
export class WorkspaceModule {}
