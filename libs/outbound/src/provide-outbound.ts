import type { Provider } from '@nestjs/common';
import { Resources, SETTINGS } from '#libs/runtime';
import { Outbound } from './outbound.ts';

/** Provides `Outbound`. The service's settings need `ROOKERY_ALLOW_HOSTS`. */
export const provideOutbound: Provider = {
  provide: Outbound,
  inject: [SETTINGS, Resources],
  useFactory: (settings: { ROOKERY_ALLOW_HOSTS: string[] }, resources: Resources) => {
    const outbound = new Outbound({ allowHosts: settings.ROOKERY_ALLOW_HOSTS });
    resources.add({ close: () => outbound.close() });
    return outbound;
  },
};
