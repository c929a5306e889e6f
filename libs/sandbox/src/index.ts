export { HostList } from './host-list.ts';
export { type CommandResult, type RunOptions, Sandbox } from './sandbox.ts';
export { type ProcessEvent, SandboxProcess } from './sandbox-process.ts';
