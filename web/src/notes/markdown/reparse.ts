import { type Block, parseBlocks, type Parsed } from './parse.ts';

/** How many unchanged blocks on each side are read again, since a change can reach into them. */
const MARGIN = 2;

const sourceOf = ({ gap, text }: Block) => gap + text;
const lengthOf = (blocks: Block[]) =>
  blocks.reduce((sum, block) => sum + sourceOf(block).length, 0);

/** Like `parseBlocks`, but it reads only around what differs from a text that was read before. */
export function reparse(markdown: string, known: Parsed): Parsed {
  // A definition, of a link or a footnote, changes the meaning of blocks anywhere.
  if (markdown.includes(']:')) return parseBlocks(markdown);
  let start = 0;
  const changed = known.blocks.findIndex((block) => {
    const isSame = markdown.startsWith(sourceOf(block), start);
    if (isSame) start += sourceOf(block).length;
    return !isSame;
  });
  const headCount = changed < 0 ? known.blocks.length : changed;
  let end = markdown.endsWith(known.tail) ? markdown.length - known.tail.length : 0;
  const lastChanged = known.blocks.findLastIndex((block, at) => {
    const isSame = markdown.endsWith(sourceOf(block), end);
    end -= sourceOf(block).length;
    return at < headCount || end < start || !isSame;
  });
  const head = known.blocks.slice(0, Math.max(headCount - MARGIN, 0));
  const rest = known.blocks.slice(lastChanged + 1 + MARGIN);
  const restLength = rest.length > 0 ? lengthOf(rest) + known.tail.length : 0;
  const middle = parseBlocks(markdown.slice(lengthOf(head), markdown.length - restLength));
  const isWhole = (block?: Block, was?: Block) => block?.text === was?.text;
  const fits =
    (head.length === 0 || isWhole(middle.blocks[0], known.blocks[head.length])) &&
    (rest.length === 0 ||
      (middle.tail === '' && isWhole(middle.blocks.at(-1), known.blocks.at(-1 - rest.length))));
  if (!fits) return parseBlocks(markdown);
  return {
    blocks: [...head, ...middle.blocks, ...rest],
    tail: rest.length > 0 ? known.tail : middle.tail,
  };
}
