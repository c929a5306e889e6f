import { Controller } from '@nestjs/common';
import {
  type Call,
  cancelRun,
  type ChangeBatch,
  changesOf,
  continueRun,
  getRuns,
  listRuns,
  replayRun,
  undoRun,
} from '#libs/contracts';
import { Consume, Handle } from '#libs/runtime';
import { RunReader } from './run-reader.ts';
import { RunUndoer } from './run-undoer.ts';
import { RunsService } from './runs.service.ts';

@Controller()
export class RunsHandlers {
  constructor(
    private readonly runs: RunsService,
    private readonly reader: RunReader,
    private readonly undoer: RunUndoer,
  ) {}

  @Handle(getRuns)
  get({ actor, input }: Call<typeof getRuns>) {
    return this.runs.get(actor, input.ids);
  }

  @Handle(listRuns)
  list(call: Call<typeof listRuns>) {
    return this.runs.list(call);
  }

  @Handle(cancelRun)
  cancel({ actor, input }: Call<typeof cancelRun>) {
    return this.runs.cancel(actor, input.id);
  }

  @Handle(undoRun)
  undo(call: Call<typeof undoRun>) {
    return this.undoer.undo(call);
  }

  @Handle(continueRun)
  continue({ actor, input }: Call<typeof continueRun>) {
    return this.runs.continue(actor, input.id);
  }

  @Handle(replayRun)
  replay(call: Call<typeof replayRun>) {
    return this.reader.replay(call);
  }

  // Never parked: nothing else would wake the run.
  @Consume(changesOf('tools'), { name: 'approvals', maxAttempts: Infinity })
  approvalsChanged(batch: ChangeBatch) {
    return this.runs.wakeForApprovals(batch);
  }
}
