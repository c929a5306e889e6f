import { Injectable } from '@nestjs/common';
import {
  type ConversationText,
  listSearchable,
  readConversationTexts,
  readItemTexts,
  readSpeakerNames,
} from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { Postgres } from '#libs/storage';
import {
  digest,
  type Document,
  documentKey,
  type Known,
  type Reading,
  wholeDocument,
} from './feed/documents.ts';
import type { MemorySource } from './memory-source.ts';
import type { SourceName } from './queue.ts';

/** Reads what is to be indexed from those who own it. */
@Injectable()
export class Sources {
  memories: MemorySource | undefined;

  constructor(
    private readonly bus: Bus,
    private readonly postgres: Postgres,
  ) {}

  addMemories(source: MemorySource): void {
    this.memories = source;
  }

  read(teamId: string, source: SourceName, known: Known[]): Promise<Reading> {
    if (source === 'workspace') return this.readItems(teamId, known);
    if (source === 'agent-loop') return this.readConversations(teamId, known);
    return this.readMemories(teamId, known);
  }

  async *list(teamId: string, source: SourceName): AsyncGenerator<string[]> {
    if (source === 'memory') {
      yield (await this.memories?.list(teamId)) ?? [];
      return;
    }
    let afterId: string | null = null;
    do {
      const ids: string[] = await this.bus.call(listSearchable(source), { teamId, afterId });
      yield ids;
      afterId = ids.at(-1) ?? null;
    } while (afterId);
  }

  private async readItems(teamId: string, known: Known[]): Promise<Reading> {
    const { items, ...rest } = await this.bus.call(readItemTexts, { teamId, items: known });
    const documents = items.map(({ projectId, at, ...item }) =>
      wholeDocument({ ...item, scopeId: projectId, at: new Date(at) }),
    );
    return { ...rest, documents };
  }

  private async readConversations(teamId: string, known: Known[]): Promise<Reading> {
    const conversations = known.map(({ id, version }) => ({ id, afterSeq: version }));
    const all = await this.bus.call(readConversationTexts, { teamId, conversations });
    const { unread = [], read = [] } = Object.groupBy(all, ({ more, messages }) =>
      more && messages.length === 0 ? 'unread' : 'read',
    );
    const ids = [
      ...new Set(read.flatMap((each) => each.messages.flatMap(({ userId }) => userId ?? []))),
    ];
    const people = ids.length > 0 ? await this.bus.call(readSpeakerNames, { ids }) : [];
    const names = new Map(people.map(({ id, name }) => [id, name]));
    const versions = new Map(known.map(({ id, version }) => [id, version]));
    return {
      documents: read.map((each) => fromConversation(each, versions.get(each.id) ?? 0, names)),
      unreadIds: unread.map(({ id }) => id),
      unfinishedIds: read.filter(({ more }) => more).map(({ id }) => id),
    };
  }

  private async readMemories(teamId: string, known: Known[]): Promise<Reading> {
    const ids = known.map(({ id }) => id);
    const memories = (await this.memories?.read(teamId, ids)) ?? [];
    const keys = memories.flatMap(({ scopeId: id }) =>
      id ? [documentKey(teamId, 'workspace', id), documentKey(teamId, 'agent-loop', id)] : [],
    );
    const scopes = await this.postgres.query<{ id: string; readers: string[] }>(
      'SELECT id, readers::text[] FROM memory.search_documents WHERE key = ANY($1::uuid[]) AND NOT team_wide',
      [keys],
    );
    const readersOf = new Map<string | null, string[]>(
      scopes.map(({ id, readers }) => [id, readers]),
    );
    const documents = memories.map((memory) =>
      wholeDocument({
        ...memory,
        kind: 'MEMORY',
        itemId: memory.id,
        readers: memory.readers ?? readersOf.get(memory.scopeId) ?? null,
        version: 1,
        title: '',
      }),
    );
    return { documents };
  }
}

function fromConversation(
  { id, title, memberIds, messages }: ConversationText,
  afterSeq: number,
  names: Map<string | null, string>,
): Document {
  const version = messages.at(-1)?.seq ?? afterSeq;
  return {
    id,
    kind: 'MESSAGE',
    itemId: id,
    scopeId: id,
    readers: memberIds,
    version,
    hash: digest(memberIds, version),
    appends: afterSeq > 0,
    pieces: messages.map((message, index) => ({
      messageId: message.id,
      position: message.seq,
      speaker: message.speaker ?? names.get(message.userId) ?? null,
      at: new Date(message.at),
      title: afterSeq === 0 && index === 0 ? title : '',
      text: message.text,
    })),
  };
}
