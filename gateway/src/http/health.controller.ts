import { Controller, Get } from '@nestjs/common';
import { AppError, checkHealth, serviceNames } from '#libs/contracts';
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
      serviceNames.map((name) => this.bus.call(checkHealth(name), {})),
    );
    const down = serviceNames.filter((_, index) => checks[index]?.status === 'rejected');
    if (down.length > 0) throw new AppError('UNAVAILABLE', `Not ready: ${down.join(', ')}.`);
    return { status: 'ok' };
  }
}
