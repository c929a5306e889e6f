export type Sandbox = { projectId: string | null };
