/** What boards say in a person's language. */
const english = {
  columns: ['To do', 'Doing', 'Done'],
  deletion: (name: string, cards: number) =>
    `Move the project "${name}" and its ${cards} ${cards === 1 ? 'card' : 'cards'} to the trash.`,
};

const chinese: typeof english = {
  columns: ['待办', '进行中', '已完成'],
  deletion: (name, cards) => `将项目“${name}”及其 ${cards} 张卡片移到回收站。`,
};

export function wordingFor(locale: string | null): typeof english {
  return locale === 'zh-CN' ? chinese : english;
}

/** Whether a new column of this name starts out as one whose cards are done. */
export function soundsDone(columnName: string): boolean {
  return /^(?:done|completed?|finished|已?完成)$/i.test(columnName);
}
