import { Controller } from '@nestjs/common';
import { type Call, closeRun, listRunChanges, readChanges } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { ChangesService } from './changes.service.ts';
import { WorkspaceWrites } from './workspace-writes.ts';

@Controller()
export class ChangesHandlers {
  constructor(
    private readonly changes: ChangesService,
    private readonly writes: WorkspaceWrites,
  ) {}

  @Handle(readChanges)
  readChanges({ actor, input }: Call<typeof readChanges>) {
    return this.changes.read(actor, input.ids);
  }

  @Handle(listRunChanges)
  listRunChanges({ actor, input }: Call<typeof listRunChanges>) {
    return this.changes.ofRuns(actor, input.runIds);
  }

  @Handle(closeRun)
  closeRun({ actor, input }: Call<typeof closeRun>) {
    return this.writes.closeRun(actor, input.runId);
  }
}
