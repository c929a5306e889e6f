import type { Tx } from '../db.ts';
import type { CardRun } from '../generated/client.ts';
import { notify } from '../inbox/notify.ts';

/** For work that failed before it had a run to report it. */
export async function tellFailure(tx: Tx, work: CardRun): Promise<void> {
  const { id, title } = await tx.card.findUniqueOrThrow({ where: { id: work.cardId } });
  await notify({ tx, actor: work }, [work.userId], {
    key: work.id,
    kind: 'FAILURE',
    item: { type: 'CARD', id },
    title,
    text: work.problem ?? '',
  });
}
