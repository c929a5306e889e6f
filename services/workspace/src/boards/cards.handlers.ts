import { Controller } from '@nestjs/common';
import {
  type Call,
  createCard,
  deleteCard,
  deleteCards,
  editCard,
  filterCards,
  findCard,
  getCards,
  listCards,
  moveCards,
  readCard,
  restoreCard,
  updateCard,
  updateCards,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { BoardReads } from './board-reads.service.ts';
import { CardsService } from './cards.service.ts';
import { NewCardsService } from './new-cards.service.ts';

@Controller()
export class CardsHandlers {
  constructor(
    private readonly cards: CardsService,
    private readonly newCards: NewCardsService,
    private readonly reads: BoardReads,
  ) {}

  @Handle(getCards)
  getCards({ actor, input }: Call<typeof getCards>) {
    return this.reads.cards(actor, input.ids);
  }

  @Handle(findCard)
  findCard({ actor, input }: Call<typeof findCard>) {
    return this.reads.card(actor, input.id);
  }

  @Handle(listCards)
  listCards(call: Call<typeof listCards>) {
    return this.reads.listCards(call);
  }

  @Handle(filterCards)
  filterCards(call: Call<typeof filterCards>) {
    return this.reads.filterCards(call);
  }

  @Handle(readCard)
  readCard(call: Call<typeof readCard>) {
    return this.reads.cardInFull(call);
  }

  @Handle(createCard)
  createCard(call: Call<typeof createCard>) {
    return this.newCards.create(call);
  }

  @Handle(updateCard)
  updateCard(call: Call<typeof updateCard>) {
    return this.cards.update(call);
  }

  @Handle(updateCards)
  updateCards(call: Call<typeof updateCards>) {
    return this.cards.updateMany(call);
  }

  @Handle(moveCards)
  moveCards(call: Call<typeof moveCards>) {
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

  @Handle(deleteCards)
  deleteCards(call: Call<typeof deleteCards>) {
    return this.cards.deleteMany(call);
  }

  @Handle(restoreCard)
  restoreCard(call: Call<typeof restoreCard>) {
    return this.cards.restore(call);
  }
}
