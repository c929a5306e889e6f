export type { Dialect, FakeModelOptions } from './options.ts';
export { extendsRequest, firstDifference } from './prefix.ts';
export type { FakeMessage, FakeRequest, FakeTool, WireName } from './request.ts';
export { type FakeModel, type Responder, startFakeModel } from './server.ts';
export * from './turns.ts';
