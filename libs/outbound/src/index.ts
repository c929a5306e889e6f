export { BlockedError } from './guard.ts';
export { Outbound, type OutboundRequest, type OutboundResponse } from './outbound.ts';
