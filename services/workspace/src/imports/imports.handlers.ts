import { Controller } from '@nestjs/common';
import { type Call, cancelImport, getImport, importFile, startImport } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { ImportsService } from './imports.service.ts';

@Controller()
export class ImportsHandlers {
  constructor(private readonly imports: ImportsService) {}

  @Handle(startImport)
  startImport(call: Call<typeof startImport>) {
    return this.imports.start(call);
  }

  @Handle(importFile)
  importFile(call: Call<typeof importFile>) {
    return this.imports.startAndWait(call);
  }

  @Handle(getImport)
  getImport({ actor, input }: Call<typeof getImport>) {
    return this.imports.get(actor, input.id);
  }

  @Handle(cancelImport)
  cancelImport({ actor, input }: Call<typeof cancelImport>) {
    return this.imports.cancel(actor, input.id);
  }
}
