import type { Work } from '../changes/items.ts';
import type { Tx } from '../db.ts';

/** What boards say in a person's language. */
const english = {
  columns: ['To do', 'Doing', 'Done'],
  review: 'Review',
  deletion: (name: string, cards: number) =>
    `Move the project "${name}" and its ${cards} ${cards === 1 ? 'card' : 'cards'} to the trash.`,
};

const chinese: typeof english = {
  columns: ['待办', '进行中', '已完成'],
  review: '待审核',
  deletion: (name, cards) => `将项目“${name}”及其 ${cards} 张卡片移到回收站。`,
};

export async function wordingOf({ tx, actor }: Work<Tx>) {
  const where = { id: actor.userId };
  const { locale } = await tx.user.findUniqueOrThrow({ where, select: { locale: true } });
  return locale === 'zh-CN' ? chinese : english;
}

/** Whether a new column of this name starts out as one whose cards are done. */
export function soundsDone(columnName: string): boolean {
  return /^(?:done|completed?|finished|已?完成)$/i.test(columnName);
}

/** Whether an agent's finished card can wait for a person in a column of this name. */
export function soundsLikeReview(columnName: string): boolean {
  return /\b(?:review|qa\b|approval)|审|验收/i.test(columnName);
}
