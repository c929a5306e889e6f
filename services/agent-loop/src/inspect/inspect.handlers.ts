import { Controller } from '@nestjs/common';
import {
  type Call,
  compareRuns,
  exportRuns,
  getRequestBody,
  getRequestParts,
  getRound,
  getRunRecord,
  listFindings,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { Inspector } from './inspector.ts';

@Controller()
export class InspectHandlers {
  constructor(private readonly inspector: Inspector) {}

  @Handle(getRound)
  getRound(call: Call<typeof getRound>) {
    return this.inspector.round(call);
  }

  @Handle(getRequestParts)
  getRequestParts(call: Call<typeof getRequestParts>) {
    return this.inspector.parts(call);
  }

  @Handle(getRequestBody)
  getRequestBody(call: Call<typeof getRequestBody>) {
    return this.inspector.body(call);
  }

  @Handle(listFindings)
  listFindings({ actor, input }: Call<typeof listFindings>) {
    return this.inspector.findings(actor, input.id);
  }

  @Handle(getRunRecord)
  getRunRecord({ actor, input }: Call<typeof getRunRecord>) {
    return this.inspector.record(actor, input.id);
  }

  @Handle(compareRuns)
  compareRuns({ actor, input }: Call<typeof compareRuns>) {
    return this.inspector.compare(actor, input);
  }

  @Handle(exportRuns)
  exportRuns({ actor, input }: Call<typeof exportRuns>) {
    return this.inspector.export(actor, input.ids);
  }
}
