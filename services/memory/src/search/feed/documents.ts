import { hash } from 'node:crypto';
import type { SearchKind } from '#libs/contracts';
import type { SourceName } from '../queue.ts';

/** An item's text, or one message. */
export type Piece = {
  messageId: string | null;
  position: number;
  speaker: string | null;
  at: Date;
  title: string;
  text: string;
};

export type Document = {
  id: string;
  kind: SearchKind | null;
  itemId: string;
  scopeId: string | null;
  readers: string[] | null;
  version: number;
  /** Equal hashes mean that indexing it again would change nothing. */
  hash: string;
  /** Its pieces come after those in the index, and replace none. */
  appends: boolean;
  pieces: Piece[];
};

/** What the index holds of a job's document. The version is 0 if that is nothing, or not trusted. */
export type Known = { id: string; version: number };

/** A source's answer. What was asked for, and is neither in `documents` nor unread, is gone. */
export type Reading = {
  documents: Document[];
  /** To be asked for again at once. */
  unreadIds?: string[];
  /** Partly read, and to be asked for again at once. */
  unfinishedIds?: string[];
  /** Partly read, and to be asked for again later. */
  pendingIds?: string[];
  affectedIds?: string[];
};

/** In a form that PostgreSQL takes as a UUID. */
export function digest(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 32);
}

export function documentKey(teamId: string, source: SourceName, id: string): string {
  return digest(teamId, source, id);
}

type Whole = Omit<Document, 'hash' | 'appends' | 'pieces'> & Pick<Piece, 'title' | 'text' | 'at'>;

/** An event's time is part of what it says. Any other is only that of its latest change. */
export function wholeDocument({ title, text, at, ...rest }: Whole): Document {
  const { kind, itemId, scopeId, readers } = rest;
  return {
    ...rest,
    hash: digest(itemId, scopeId, readers, title, text, kind === 'EVENT' && at),
    appends: false,
    pieces: [{ messageId: null, position: 0, speaker: null, at, title, text }],
  };
}
