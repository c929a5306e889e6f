import { InspectHandlers } from '../inspect/inspect.handlers.ts';
import { Inspector } from '../inspect/inspector.ts';
import { Journals } from '../inspect/journals.ts';
import { RehearsalsService } from '../rehearse/rehearsals.service.ts';
import { RehearseHandlers } from '../rehearse/rehearse.handlers.ts';
import { TestSetsService } from '../rehearse/test-sets.service.ts';
import { ReplayBuilder } from './replay-builder.ts';
import { ReplayDriver } from './replay-driver.ts';
import { ReplayStore } from './replay-store.ts';
import { ReplayWorker } from './replay-worker.ts';
import { ReplaysHandlers } from './replays.handlers.ts';
import { ReplaysService } from './replays.service.ts';

export const replayControllers = [InspectHandlers, ReplaysHandlers, RehearseHandlers];

export const replayProviders = [
  Journals,
  Inspector,
  ReplayStore,
  ReplayBuilder,
  ReplayDriver,
  ReplayWorker,
  ReplaysService,
  TestSetsService,
  RehearsalsService,
];
