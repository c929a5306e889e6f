import { Controller } from '@nestjs/common';
import { type Call, cancelReplay, getReplay, listReplays, startReplay } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { ReplaysService } from './replays.service.ts';

@Controller()
export class ReplaysHandlers {
  constructor(private readonly replays: ReplaysService) {}

  @Handle(startReplay)
  startReplay(call: Call<typeof startReplay>) {
    return this.replays.start(call);
  }

  @Handle(getReplay)
  getReplay({ actor, input }: Call<typeof getReplay>) {
    return this.replays.get(actor, input.id);
  }

  @Handle(listReplays)
  listReplays({ actor, input }: Call<typeof listReplays>) {
    return this.replays.list(actor, input.runId);
  }

  @Handle(cancelReplay)
  cancelReplay({ actor, input }: Call<typeof cancelReplay>) {
    return this.replays.cancel(actor, input.id);
  }
}
