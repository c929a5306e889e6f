import { Controller, Get } from '@nestjs/common';
import { AppError, checkHealth, everyService } from '#libs/contracts';
import { Bus } from '#libs/runtime';

@Controller()
export class HealthController {
  constructor(private readonly bus: Bus) {}

  @Get('healthz')
  alive() {
    return { status: 'ok' };
  }

  @Get('readyz')
  async ready() {
    const checks = await Promise.allSettled(
      everyService.map((name) => this.bus.call(checkHealth(name), {})),
    );
    const down = everyService.filter((_, index) => checks[index]?.status === 'rejected');
    if (down.length > 0) throw new AppError('UNAVAILABLE', `Not ready: ${down.join(', ')}.`);
    return { status: 'ok' };
  }
}
