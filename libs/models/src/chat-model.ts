/** The provider-neutral form in which history is stored, and what the loop needs from a model. */

export type ToolSpec = { name: string; description: string; inputSchema: Record<string, unknown> };

/** `arguments` is the model's text exactly as it came, so it may be broken or cut off. */
export type ToolCall = { id: string; name: string; arguments: string };

export type Image = { mediaType: string; base64: string };

/** What a provider demands back (reasoning, signatures). Sent only to the model with this `key`. */
export type Replay = {
  key: string;
  data: unknown;
  /** It is not bound to the history before it, so it stays valid when that is compacted. */
  portable?: boolean;
};

export type ModelMessage =
  | { role: 'user'; text: string; images?: Image[] }
  | { role: 'assistant'; text: string; calls: ToolCall[]; replay?: Replay }
  | { role: 'tool'; callId: string; name: string; text: string; isError: boolean };

export type ModelRequest = {
  system: string;
  tools: ToolSpec[];
  messages: ModelMessage[];
  /** The same for every request that shares a prefix. */
  cacheKey: string;
};

/** `inputTokens` includes cached and cache-written tokens, whichever way the provider counts. */
export type TokenUsage = {
  inputTokens: number;
  cachedTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
  /** The provider reported none, so these were worked out from the text. */
  estimated: boolean;
};

export type ModelReply = {
  text: string;
  reasoning: string;
  /** Every call has an id that no other call in the request's history has. */
  calls: ToolCall[];
  finish: 'stop' | 'length' | 'filtered';
  usage: TokenUsage;
  replay?: Replay;
};

export type ReplyOptions = {
  signal: AbortSignal;
  onText?: (text: string) => void;
  onReasoning?: (text: string) => void;
};

/** All of a model's settings that reach the body of a request. Never its key or address. */
export type RequestShape = {
  /** As `ChatModel.key`. */
  key: string;
  provider: string;
  model: string;
  temperature: number | null;
  maxOutputTokens: number | null;
  acceptsImages: boolean;
};

export interface ChatModel {
  /** Equal for two models exactly when one accepts the other's `Replay` and shares its cache. */
  readonly key: string;
  readonly provider: string;
  /** The provider's name for the model. */
  readonly name: string;
  readonly shape: RequestShape;
  readonly contextWindow: number;
  /** Makes one attempt and never retries. Rejects with a `ModelError`, or the signal's reason. */
  reply(request: ModelRequest, options: ReplyOptions): Promise<ModelReply>;
  /** Null when the model's prices are unknown. */
  costUsd(usage: TokenUsage): number | null;
}
