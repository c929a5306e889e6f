import type { Service } from '#libs/runtime';
import { settings } from './settings.ts';
import { WorkspaceModule } from './workspace.module.ts';

export const service: Service = { name: 'workspace', settings, module: WorkspaceModule };
