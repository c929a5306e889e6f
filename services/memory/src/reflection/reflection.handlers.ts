import { Controller } from '@nestjs/common';
import {
  applyReflection,
  type Call,
  listNotLearning,
  prepareReflection,
  setLearning,
  unlearnRun,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { OptOuts } from './opt-outs.ts';
import { ReflectionService } from './reflection.service.ts';

@Controller()
export class ReflectionHandlers {
  constructor(
    private readonly reflection: ReflectionService,
    private readonly optOuts: OptOuts,
  ) {}

  @Handle(prepareReflection)
  prepare(call: Call<typeof prepareReflection>) {
    return this.reflection.prepare(call);
  }

  @Handle(applyReflection)
  apply(call: Call<typeof applyReflection>) {
    return this.reflection.apply(call);
  }

  @Handle(unlearnRun)
  unlearn(call: Call<typeof unlearnRun>) {
    return this.reflection.unlearn(call);
  }

  @Handle(listNotLearning)
  listOff({ actor, input }: Call<typeof listNotLearning>) {
    return this.optOuts.among(actor, input.ids);
  }

  @Handle(setLearning)
  switch(call: Call<typeof setLearning>) {
    return this.optOuts.set(call);
  }
}
