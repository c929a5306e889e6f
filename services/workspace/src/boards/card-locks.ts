import { notFound, requireRole } from '#libs/contracts';
import type { Work } from '../changes/items.ts';
import { maySee, requireOpen } from './access.ts';
import { findCards } from './board-queries.ts';
import { cardIdsOf, noSuchCard } from './card-refs.ts';
import { type CardRow, PROJECT, type ProjectRow } from './rows.ts';

export type LockedCard = { card: CardRow; project: ProjectRow };
type Reach = { inTrash?: boolean };

/** `lockBoard` for cards named by id or key. Gives each once, in the order named. */
export async function lockCards(work: Work, refs: string[], reach?: Reach): Promise<LockedCard[]> {
  const { tx, actor } = work;
  const idOf = await cardIdsOf(tx, actor, refs);
  const ids = [...idOf.values()];
  const projects = await tx.$queryRaw<ProjectRow[]>`
    SELECT ${PROJECT} FROM workspace.projects p
    WHERE p.id IN (SELECT project_id FROM workspace.cards WHERE id = ANY(${ids}::uuid[]))
      AND ${maySee(actor)}
    ORDER BY p.id FOR NO KEY UPDATE OF p`;
  const cards = new Map((await findCards(tx, actor, ids, reach)).map((card) => [card.id, card]));
  const locked = new Map<string, LockedCard>();
  for (const ref of refs) {
    const card = cards.get(idOf.get(ref) ?? '');
    const project = projects.find(({ id }) => id === card?.projectId);
    if (!card || !project) throw noSuchCard(ref);
    locked.set(card.id, { card, project });
  }
  requireRole(actor, 'MEMBER');
  projects.forEach(requireOpen);
  return [...locked.values()];
}

export async function lockCard(work: Work, ref: string, reach?: Reach): Promise<LockedCard> {
  const [locked] = await lockCards(work, [ref], reach);
  if (!locked) throw notFound('card');
  return locked;
}
