import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { AppError, decideApproval, hasCode, id } from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { Db } from '../db.ts';
import { buttonValue, offer, type Offer } from '../runs/offer.ts';
import { readJson } from '../stored-json.ts';
import { Messages } from './messages.ts';
import { keyOf, type LinkedTurn, type Outcome } from './turn.ts';

const choice = z.union([
  z.object({ approvalId: id, approve: z.boolean() }),
  z.object({ offerId: id, answer: z.string() }),
  z.enum(['notYours', 'closed']),
]);
type Choice = z.infer<typeof choice>;

function choiceOf({ id: offerId, approvalId, choices }: Offer, index: number): Choice | null {
  const answer = choices[index];
  if (answer === undefined) return null;
  return approvalId ? { approvalId, approve: index === 0 } : { offerId, answer };
}

/** Clicks and numbered replies. They count only from the person whose run is waiting. */
@Injectable()
export class Choices {
  constructor(
    private readonly db: Db,
    private readonly messages: Messages,
    private readonly bus: Bus,
  ) {}

  async click(turn: LinkedTurn, value: string): Promise<Outcome> {
    const chosen = await turn.once('choice', choice, async () => {
      for (const { userId, offered } of await this.offers(turn)) {
        const index = offered.choices.findIndex((_, at) => buttonValue(offered, at) === value);
        const found = choiceOf(offered, index);
        if (found) return userId === turn.person.actor.userId ? found : 'notYours';
      }
      return 'closed';
    });
    return this.take(turn, chosen);
  }

  /** Null if the text is an ordinary message. */
  async reply(turn: LinkedTurn, text: string): Promise<Outcome | null> {
    const [, digits] = /^(\d{1,2})[.。]?$/.exec(text.trim().normalize('NFKC')) ?? [];
    if (!digits) return null;
    const chosen = await turn.once('choice', choice.nullable(), async () => {
      const offers = await this.offers(turn);
      const offered = offers.find(({ userId }) => userId === turn.person.actor.userId)?.offered;
      // Where the choices are numbers themselves, the number means itself.
      if (!offered || offered.choices.includes(digits)) return null;
      return (await this.wasShown(turn, offered)) ? choiceOf(offered, Number(digits) - 1) : null;
    });
    return chosen && this.take(turn, chosen);
  }

  /** A number that was meant for an earlier offer must not approve one that is still on its way. */
  private async wasShown({ arrival }: LinkedTurn, offered: Offer): Promise<boolean> {
    const where = { id: offered.id, sentAt: { lte: arrival.receivedAt } };
    const state = (await this.db.delivery.findFirst({ where }))?.state;
    if (state === 'QUEUED') throw new AppError('UNAVAILABLE', 'The offer is being sent.');
    return state === 'SENT';
  }

  /** Newest first. */
  private async offers({ chat }: LinkedTurn) {
    const follows = await this.db.follow.findMany({
      where: { chatId: chat.id, active: true },
      orderBy: { runId: 'desc' },
    });
    return follows.flatMap((follow) => {
      const offered = readJson(offer, follow.offer);
      return offered ? { userId: follow.userId, offered } : [];
    });
  }

  private async take(turn: LinkedTurn, chosen: Choice): Promise<Outcome> {
    const { actor, words } = turn.person;
    if (typeof chosen === 'string') return { say: words[chosen] };
    if ('answer' in chosen) {
      // Closed here, since a second click can come before the run has moved on.
      await this.db.follow.updateMany({
        where: { chatId: turn.chat.id, active: true, offer: { contains: chosen.offerId } },
        data: { offer: null },
      });
      return this.messages.send(turn, { text: chosen.answer, media: [] });
    }
    const decision = { id: chosen.approvalId, approve: chosen.approve };
    try {
      await this.bus.call(decideApproval, decision, { actor, key: keyOf(turn) });
      return {};
    } catch (error) {
      if (hasCode(error, 'CONFLICT', 'NOT_FOUND')) return { say: words.closed };
      throw error;
    }
  }
}
