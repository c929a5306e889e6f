import { Injectable } from '@nestjs/common';
import { hasCode } from '#libs/contracts';
import { RateLimit, Redis } from '#libs/storage';
import { AccountsService } from '../accounts/accounts.service.ts';
import { LinkCodes } from '../accounts/link-codes.ts';
import { People } from '../accounts/people.ts';
import type { Sender } from '../adapters/adapter.ts';
import { inBoth, literal } from '../words/words.ts';
import type { Outcome, Turn } from './turn.ts';

const keyFor = ({ bot }: Turn, sender: Sender) => `${bot.channel.id}:${sender.id}`;

async function allows(limit: RateLimit, key: string): Promise<boolean> {
  try {
    await limit.take(key);
    return true;
  } catch (error) {
    if (hasCode(error, 'RATE_LIMITED')) return false;
    throw error;
  }
}

/** All that a sender who is not linked can cause. */
@Injectable()
export class Linking {
  private readonly guesses: RateLimit;
  private readonly replies: RateLimit;

  constructor(
    private readonly codes: LinkCodes,
    private readonly accounts: AccountsService,
    private readonly people: People,
    redis: Redis,
  ) {
    const rule = { refusal: 'Too many messages.', windowSeconds: 600 };
    this.guesses = new RateLimit(redis, { ...rule, name: 'link-codes', points: 5 });
    this.replies = new RateLimit(redis, { ...rule, name: 'strangers', points: 10 });
  }

  async link(turn: Turn, sender: Sender, code: string): Promise<Outcome> {
    if (!code) return this.explain(turn, sender);
    const key = keyFor(turn, sender);
    if (!(await allows(this.guesses, key))) return this.tell(key, 'tooManyCodes');
    const { channel } = turn.bot;
    const userId = await this.codes.claimedBy(channel.teamId, turn.arrival.id);
    const person = userId && (await this.people.find(channel, { userId }));
    if (!person) return this.tell(key, 'badCode');
    await this.accounts.link(channel, turn.chat, sender, userId);
    await this.guesses.giveBack(key);
    return { say: person.words.linked(literal(person.name)), person };
  }

  explain(turn: Turn, sender: Sender): Promise<Outcome> {
    return this.tell(keyFor(turn, sender), 'howToLink');
  }

  /** Falls silent after a while, so that a stranger or another bot cannot use up the bot's sends. */
  private async tell(key: string, what: 'howToLink' | 'badCode' | 'tooManyCodes') {
    return (await allows(this.replies, key)) ? { say: inBoth((words) => words[what]) } : {};
  }
}
