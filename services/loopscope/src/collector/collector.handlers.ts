import { Controller } from '@nestjs/common';
import {
  type Call,
  checkCollectorToken,
  collectSpans,
  createCollectorToken,
  listCollectorTokens,
  revokeCollectorToken,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { CollectorTokens } from './collector-tokens.ts';
import { Collector } from './collector.ts';

@Controller()
export class CollectorHandlers {
  constructor(
    private readonly tokens: CollectorTokens,
    private readonly collector: Collector,
  ) {}

  @Handle(createCollectorToken)
  create(call: Call<typeof createCollectorToken>) {
    return this.tokens.create(call);
  }

  @Handle(listCollectorTokens)
  list({ actor }: Call<typeof listCollectorTokens>) {
    return this.tokens.list(actor);
  }

  @Handle(revokeCollectorToken)
  revoke({ actor, input }: Call<typeof revokeCollectorToken>) {
    return this.tokens.revoke(actor, input.id);
  }

  @Handle(checkCollectorToken)
  check({ input }: Call<typeof checkCollectorToken>) {
    return this.tokens.check(input.secret);
  }

  @Handle(collectSpans)
  collect({ input }: Call<typeof collectSpans>) {
    return this.collector.collect(input);
  }
}
