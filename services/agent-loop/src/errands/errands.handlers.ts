import { Controller } from '@nestjs/common';
import { type Call, forgetCards, startErrand, stopErrand } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { ErrandsService } from './errands.service.ts';

@Controller()
export class ErrandsHandlers {
  constructor(private readonly errands: ErrandsService) {}

  @Handle(startErrand)
  start({ actor, input }: Call<typeof startErrand>) {
    return this.errands.start(actor, input);
  }

  @Handle(stopErrand)
  stop({ actor, input }: Call<typeof stopErrand>) {
    return this.errands.stop(actor, input.id);
  }

  @Handle(forgetCards)
  forgetCards({ actor, input }: Call<typeof forgetCards>) {
    return this.errands.forgetCards(actor, input.ids);
  }
}
