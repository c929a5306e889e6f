import { linkOptions } from '@tanstack/react-router';
import type { ItemPlaceFragment } from '../generated/graphql.ts';

/** Cards and chats open in the pane, beside the list that names them. */
export function inPane(pane: { card?: string; chat?: string }) {
  return linkOptions({
    to: '.',
    search: (search: { show?: string }) => ({ show: search.show, ...pane }),
  });
}

export function cardOf({ id, type, container }: ItemPlaceFragment): string | undefined {
  if (type === 'COMMENT') return container?.id;
  return type === 'CARD' ? id : undefined;
}

export function placeOf(item: ItemPlaceFragment) {
  const card = cardOf(item);
  if (card) return inPane({ card });
  return linkOptions({
    to: '/$type/$itemId',
    params: { type: item.type.toLowerCase(), itemId: item.id },
  });
}
