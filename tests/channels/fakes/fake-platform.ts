import type {
  Button,
  Media,
  MediaKind,
} from '../../../services/im-gateway/src/adapters/adapter.ts';

/** A message as its chat would show it. A streamed one changes in place. */
export type Shown = {
  chatId: string;
  /** As the platform got it, in its own markup. */
  text?: string;
  buttons?: Button[];
  media?: { kind: MediaKind; name?: string; bytes: Buffer };
  /** False when it was sent unprompted. */
  isReply: boolean;
  /** Each text that it showed while it streamed. */
  drafts?: string[];
};

export type Said = {
  /** Digits, up to 64 bits. The same id again is a repeated delivery. */
  id: string;
  /** A short name. Each fake makes of it an id in its platform's form. */
  from: string;
  /** Likewise. Absent in a direct chat. */
  group?: string;
  text?: string;
  mention?: boolean;
  quote?: string;
  media?: Media;
};

/** A loopback server that speaks one platform's wire protocol, and refuses what the platform would. */
export type FakePlatform = {
  kind: string;
  /** For `createChannel`. */
  settings: Record<string, unknown>;
  /** What the platform itself has, so that the suite leaves out the rest. */
  has: {
    groups: boolean;
    buttons: boolean;
    streaming: boolean;
    replyWindow: boolean;
    /** False if it takes no acknowledgement, and so never delivers a message again. */
    redelivers?: boolean;
    mediaIn: MediaKind[];
    mediaOut: MediaKind[];
  };
  /** The `chatId` under which that chat's messages are shown. */
  chatId(chat: Pick<Said, 'from' | 'group'>): string;
  /**
   * Resolves once the bot has acknowledged it. Until then it waits for a connection, and is delivered
   * again on a new one if the platform would do so.
   */
  say(said: Said): Promise<void>;
  click(click: Pick<Said, 'id' | 'from' | 'group'> & { value: string }): Promise<void>;
  /** Delivers an event of a type that no adapter knows. */
  sayUnknown(): Promise<void>;
  shown: Shown[];
  /** Requests that broke the protocol. Every test ends with none. */
  violations: string[];
  /** How many connections or polls are open now. */
  connections(): number;
  dropConnections(): void;
  /** Makes the access tokens given so far invalid, where the platform has such tokens. */
  expireTokens(): void;
  /** Answers the next sends with the platform's rate limit error. */
  limitRate(sends: number): void;
  /** Refuses replies to all that has been said so far. */
  closeReplyWindows(): void;
  /** Refuses unprompted sends, as the platform does, until that chat next writes. */
  refuseUnprompted(): void;
  stop(): Promise<void>;
};
