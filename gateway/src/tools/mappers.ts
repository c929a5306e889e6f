export type { Approval, ToolInfo as Tool } from '#libs/contracts';
