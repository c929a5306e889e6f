export { appendLog } from './log-file.ts';
export { nats } from './nats.ts';
export { stopRecorded } from './pid-file.ts';
export { postgres } from './postgres.ts';
export { keptSecret } from './secret.ts';
export { startAll } from './start-all.ts';
export { startServers } from './start-servers.ts';
export { supervise, type Supervised } from './supervise.ts';
export { valkey } from './valkey.ts';
