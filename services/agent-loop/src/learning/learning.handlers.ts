import { Controller } from '@nestjs/common';
import { type Call, getRunRecalls, traceCallOrigin } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { LearningService } from './learning.service.ts';

@Controller()
export class LearningHandlers {
  constructor(private readonly learning: LearningService) {}

  @Handle(traceCallOrigin)
  origin({ actor }: Call<typeof traceCallOrigin>) {
    return this.learning.originOf(actor);
  }

  @Handle(getRunRecalls)
  recalls({ actor, input }: Call<typeof getRunRecalls>) {
    return this.learning.recalls(actor, input.ids);
  }
}
