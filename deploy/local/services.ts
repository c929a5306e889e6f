import type { Service } from '#libs/runtime';

/** Loaded on demand, so that a process holds only the services that it hosts. */
export const SERVICES: Record<string, () => Promise<{ service: Service }>> = {
  gateway: () => import('../../gateway/src/index.ts'),
  workspace: () => import('../../services/workspace/src/index.ts'),
  tools: () => import('../../services/tools/src/index.ts'),
  'agent-loop': () => import('../../services/agent-loop/src/index.ts'),
  loopscope: () => import('../../services/loopscope/src/index.ts'),
  memory: () => import('../../services/memory/src/index.ts'),
  'im-gateway': () => import('../../services/im-gateway/src/index.ts'),
  sandboxd: () => import('../../services/sandboxd/src/index.ts'),
};

/** What host.ts logs once all of its services have started. */
export const HOST_READY = 'all services in this process have started';
