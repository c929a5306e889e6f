import { Injectable } from '@nestjs/common';
import { clip, sendChatMessage } from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { paragraphs } from '../words/words.ts';
import { Attachments } from './attachments.ts';
import { keyOf, type LinkedTurn, loopChatId, type Outcome, type StoredMessage } from './turn.ts';

const MAX_QUOTE_LENGTH = 20_000;

type Said = Omit<StoredMessage, 'type' | 'sender'>;

/** Hands a message to the agent loop. Its key makes a second attempt find the first one's run. */
@Injectable()
export class Messages {
  constructor(
    private readonly attachments: Attachments,
    private readonly bus: Bus,
  ) {}

  async send(turn: LinkedTurn, said: Said): Promise<Outcome> {
    const { chat, person } = turn;
    const { actor, words } = person;
    const [{ fileIds, transcripts, problems }, quote] = await Promise.all([
      this.attachments.take(turn, said.media),
      this.quoteOf(turn, said),
    ]);
    // A bare mention under a quote asks about that quote.
    const text = paragraphs(said.text.trim(), ...transcripts) || (quote ? '?' : '');
    const say = paragraphs(...problems);
    if (!text && fileIds.length === 0) {
      return { say: say || (said.unreadable ? words.unreadable : words.help) };
    }
    const place = {
      chatId: loopChatId(turn),
      isGroup: chat.isGroup,
      name: chat.label ?? chat.name,
    };
    const input = { ...place, text, quote: quote && clip(quote, MAX_QUOTE_LENGTH), fileIds };
    const { run } = await this.bus.call(sendChatMessage, input, { actor, key: keyOf(turn) });
    return { say, run };
  }

  /** The message counts for more than its quote, so it goes on without one that cannot be read. */
  private async quoteOf({ bot }: LinkedTurn, { quote }: Said): Promise<string | undefined> {
    if (quote?.text || !quote?.id) return quote?.text;
    try {
      return await bot.connection.readQuote?.(quote.id);
    } catch (error) {
      bot.signal.throwIfAborted();
      bot.noteError(error);
      return undefined;
    }
  }
}
