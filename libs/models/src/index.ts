export type * from './chat-model.ts';
export { createChatModel } from './create-chat-model.ts';
export { embed } from './embeddings.ts';
export type { ModelEndpoint, Prices } from './endpoint.ts';
export { ModelError, type ModelErrorKind } from './model-error.ts';
export { problemCodeOf } from './problem-code.ts';
export { findProvider, type Provider, providers } from './providers.ts';
export { requestBody } from './request-body.ts';
export { estimateMessageTokens, estimateRequestTokens, estimateTokens } from './tokens.ts';
