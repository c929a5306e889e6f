import { Controller } from '@nestjs/common';
import { type Call, dispatchTool, listTools } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { Registry } from '../registry/registry.ts';
import { Gate } from './gate.ts';

@Controller()
export class GateHandlers {
  constructor(
    private readonly registry: Registry,
    private readonly gate: Gate,
  ) {}

  @Handle(listTools)
  listTools({ actor }: Call<typeof listTools>) {
    return this.registry.list(actor.teamId);
  }

  @Handle(dispatchTool)
  dispatchTool(call: Call<typeof dispatchTool>) {
    return this.gate.dispatch(call);
  }
}
