import { parseSettings, type Service } from '#libs/runtime';
import { GatewayModule } from './gateway.module.ts';
import { listen } from './http/listen.ts';
import { settings } from './settings.ts';

export const service: Service = {
  name: 'gateway',
  settings,
  module: GatewayModule,
  listen: (root, env) => listen(root, parseSettings(settings, env)),
};
