import remarkCjkFriendly from 'remark-cjk-friendly';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import remarkStringify from 'remark-stringify';
import { unified } from 'unified';

export const remark = unified()
  .use(remarkParse)
  // Before GFM, or its way of writing a paragraph would drop the boxes of tasks.
  .use(remarkCjkFriendly)
  // Padding a table's columns would change every row when one cell does, and spoil merges.
  .use(remarkGfm, { singleTilde: false, tablePipeAlign: false })
  .use(remarkStringify, { bullet: '-', rule: '-' })
  .freeze();
