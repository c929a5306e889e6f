export { freePort } from './free-port.ts';
export { nats } from './nats.ts';
export { postgres } from './postgres.ts';
export { keptSecret } from './secret.ts';
export type { RunningServer, ServerKind, ServerOptions } from './server.ts';
export { startServers, type Servers } from './start-servers.ts';
export { supervise, type Supervised } from './supervise.ts';
export { valkey } from './valkey.ts';
