import type { IncomingHttpHeaders } from 'node:http';

export type WireName = 'chat' | 'responses' | 'anthropic' | 'gemini';

export type FakeTool = { name: string; description: string; inputSchema: Record<string, unknown> };

export type FakeMessage =
  | { role: 'user'; text: string; images: { mediaType: string; base64: string }[] }
  | {
      role: 'assistant';
      text: string;
      /** The reasoning that was sent back, if any. */
      reasoning: string | undefined;
      calls: { id: string; name: string; arguments: string }[];
    }
  | { role: 'tool'; callId: string; text: string };

/** One tool list, system text or message as JSON, without its cache marks. */
export type Block = { json: string; marks: number; tokens: number };

/** What a request says, in the same form for every wire. */
export type RequestView = {
  model: string;
  stream: boolean;
  system: string;
  tools: FakeTool[];
  messages: FakeMessage[];
  /** In the order in which a provider's cache reads them. */
  blocks: Block[];
};

export type FakeRequest = RequestView & {
  wire: WireName;
  path: string;
  headers: IncomingHttpHeaders;
  raw: string;
  body: unknown;
  /** Aborts if the connection ends before the answer does. */
  signal: AbortSignal;
};
