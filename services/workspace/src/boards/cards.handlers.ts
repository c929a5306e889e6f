import { Controller } from '@nestjs/common';
import {
  type Call,
  createCard,
  deleteCard,
  editCard,
  getCards,
  listCards,
  moveCard,
  readCard,
  restoreCard,
  updateCard,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { BoardReads } from './board-reads.service.ts';
import { CardsService } from './cards.service.ts';

@Controller()
export class CardsHandlers {
  constructor(
    private readonly cards: CardsService,
    private readonly reads: BoardReads,
  ) {}

  @Handle(getCards)
  getCards({ actor, input }: Call<typeof getCards>) {
    return this.reads.cards(actor, input.ids);
  }

  @Handle(listCards)
  listCards(call: Call<typeof listCards>) {
    return this.reads.listCards(call);
  }

  @Handle(readCard)
  readCard({ actor, input }: Call<typeof readCard>) {
    return this.reads.card(actor, input.id);
  }

  @Handle(createCard)
  createCard(call: Call<typeof createCard>) {
    return this.cards.create(call);
  }

  @Handle(updateCard)
  updateCard(call: Call<typeof updateCard>) {
    return this.cards.update(call);
  }

  @Handle(moveCard)
  moveCard(call: Call<typeof moveCard>) {
    return this.cards.move(call);
  }

  @Handle(editCard)
  editCard(call: Call<typeof editCard>) {
    return this.cards.edit(call);
  }

  @Handle(deleteCard)
  deleteCard(call: Call<typeof deleteCard>) {
    return this.cards.delete(call);
  }

  @Handle(restoreCard)
  restoreCard(call: Call<typeof restoreCard>) {
    return this.cards.restore(call);
  }
}
