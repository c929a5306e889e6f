export type { AgentWork } from '#libs/contracts';
