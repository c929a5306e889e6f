import type { Service } from '#libs/runtime';
import { AgentLoopModule } from './agent-loop.module.ts';
import { settings } from './settings.ts';

export const service: Service = { name: 'agent-loop', settings, module: AgentLoopModule };
