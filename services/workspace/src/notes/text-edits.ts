import { AppError } from '#libs/contracts';

const LIST_ITEM = /^ *(?:[-*+]|\d+[.)]) /;
const TABLE_ROW = /^ *\|/;

/** Makes each replacement in turn. */
export function replaceExactly(markdown: string, edits: { old: string; new: string }[]): string {
  return edits.reduce((text, edit, index) => {
    const at = text.indexOf(edit.old);
    if (at < 0) {
      const message = `edits[${index}].old: The note has no such text. Read it again, then reapply the edit.`;
      throw new AppError('CONFLICT', message);
    }
    if (text.includes(edit.old, at + 1)) {
      const message = `edits[${index}].old: The note has this text more than once. Include more of what surrounds it.`;
      throw new AppError('INVALID', message);
    }
    return text.slice(0, at) + edit.new + text.slice(at + edit.old.length);
  }, markdown);
}

/** Starts a new block, unless the addition carries on the list or table that the note ends with. */
export function appendTo(markdown: string, addition: string): string {
  if (markdown === '' || addition === '' || /^\r?\n/.test(addition)) return markdown + addition;
  const ended = markdown.endsWith('\n') ? markdown : `${markdown}\n`;
  const lastLine = ended.split('\n').at(-2) ?? '';
  const carriesOn = [LIST_ITEM, TABLE_ROW].some(
    (line) => line.test(lastLine) && line.test(addition),
  );
  return ended + (carriesOn || lastLine.trim() === '' ? '' : '\n') + addition;
}
