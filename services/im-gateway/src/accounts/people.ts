import { Injectable } from '@nestjs/common';
import { type Actor, findChatActor, platform } from '#libs/contracts';
import { Bus } from '#libs/runtime';
import type { Channel } from '../generated/client.ts';
import { type Words, wordsIn } from '../words/words.ts';

const CHINESE_PLATFORMS = new Set(['FEISHU', 'QQ', 'WECHAT', 'WECOM']);

export type Person = { actor: Actor; name: string; words: Words; timeZone: string | null };

@Injectable()
export class People {
  constructor(private readonly bus: Bus) {}

  /** As of now, and null once they have left the team. `language` counts if they have set none. */
  async find(
    { teamId, kind }: Pick<Channel, 'teamId' | 'kind'>,
    { userId, language }: { userId: string; language?: string | null },
  ): Promise<Person | null> {
    const channel = platform.parse(kind.toLowerCase());
    const found = await this.bus.call(findChatActor, { teamId, userId, channel });
    const usual = CHINESE_PLATFORMS.has(kind) ? 'zh' : 'en';
    return found && { ...found, words: wordsIn(found.locale ?? language ?? usual) };
  }
}
