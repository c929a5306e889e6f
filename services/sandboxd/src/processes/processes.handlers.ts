import { Controller } from '@nestjs/common';
import {
  type Call,
  readSandboxProcess,
  resizeSandboxProcess,
  startSandboxProcess,
  stopSandboxProcess,
  writeSandboxProcess,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { ProcessesService } from './processes.service.ts';

@Controller()
export class ProcessesHandlers {
  constructor(private readonly processes: ProcessesService) {}

  @Handle(startSandboxProcess)
  start({ input }: Call<typeof startSandboxProcess>) {
    return { processId: this.processes.start(input) };
  }

  @Handle(readSandboxProcess)
  read({ input }: Call<typeof readSandboxProcess>) {
    return this.processes.read(input.processId);
  }

  @Handle(writeSandboxProcess)
  async write({ input: { processId, base64, end } }: Call<typeof writeSandboxProcess>) {
    await this.processes.find(processId)?.write(Buffer.from(base64, 'base64'), end);
    return null;
  }

  @Handle(resizeSandboxProcess)
  async resize({ input: { processId, ...size } }: Call<typeof resizeSandboxProcess>) {
    await this.processes.find(processId)?.resize(size);
    return null;
  }

  @Handle(stopSandboxProcess)
  stop({ input }: Call<typeof stopSandboxProcess>) {
    this.processes.find(input.processId)?.kill('stopped');
    return null;
  }
}
