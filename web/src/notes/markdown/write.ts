import type { Mark, Node } from '@tiptap/pm/model';
import type { AlignType, BlockContent, List, PhrasingContent, Table } from 'mdast';
import { remark } from './remark.ts';

const DEPTHS = [1, 2, 3, 4, 5, 6] as const;
const ALIGNMENTS: AlignType[] = ['left', 'center', 'right'];
const WRAPPERS: Record<string, 'strong' | 'emphasis' | 'delete' | undefined> = {
  bold: 'strong',
  italic: 'emphasis',
  strike: 'delete',
};

const attr = ({ attrs }: Node | Mark, name: string) => String(attrs[name] ?? '');

/** One top-level block as Markdown. Empty if it holds nothing. */
export function writeBlock(node: Node): string {
  return remark.stringify({ type: 'root', children: blockOf(node) }).replace(/\n$/, '');
}

function blockOf(node: Node): BlockContent[] {
  switch (node.type.name) {
    case 'paragraph': {
      const children = lineOf(node);
      return children.length > 0 ? [{ type: 'paragraph', children }] : [];
    }
    case 'heading':
      return [
        { type: 'heading', depth: DEPTHS[node.attrs.level - 1] ?? 1, children: lineOf(node) },
      ];
    case 'codeBlock': {
      const [lang, ...meta] = attr(node, 'language').split(' ');
      return [{ type: 'code', lang, meta: meta.join(' '), value: node.textContent }];
    }
    case 'blockquote':
      return [{ type: 'blockquote', children: node.children.flatMap(blockOf) }];
    case 'horizontalRule':
      return [{ type: 'thematicBreak' }];
    case 'bulletList':
    case 'orderedList':
    case 'taskList':
      return listOf(node);
    case 'table':
      return [tableOf(node)];
    default:
      return [{ type: 'html', value: node.textContent }];
  }
}

/** Empty items are left out: under a line of text, a lone `-` would make it a heading. */
function listOf(node: Node): List[] {
  const children = node.children.flatMap((item): List['children'] => {
    const blocks = item.children.flatMap(blockOf);
    const followsClosely = (block: BlockContent) => block.type === 'list' && block.start === 1;
    const checked = item.type.name === 'taskItem' ? Boolean(item.attrs.checked) : null;
    const spread = !blocks.slice(1).every(followsClosely);
    return blocks.length > 0 ? [{ type: 'listItem', checked, spread, children: blocks }] : [];
  });
  const ordered = node.type.name === 'orderedList';
  const [start, spread] = [Number(node.attrs.start ?? 1), Boolean(node.attrs.loose)];
  return children.length > 0 ? [{ type: 'list', ordered, start, spread, children }] : [];
}

function tableOf({ children: rows }: Node): Table {
  const alignmentOf = (cell: Node) => ALIGNMENTS.find((each) => each === cell.attrs.align) ?? null;
  return {
    type: 'table',
    align: rows[0]?.children.map(alignmentOf),
    children: rows.map((row) => ({
      type: 'tableRow',
      children: row.children.map((cell) => ({
        type: 'tableCell',
        children: cell.children.flatMap((paragraph) => lineOf(paragraph, { inCell: true })),
      })),
    })),
  };
}

function lineOf(node: Node, { inCell = false } = {}): PhrasingContent[] {
  const leaves = node.children.map((leaf) => ({
    content: leafOf(leaf, inCell),
    marks: leaf.marks.filter((mark) => mark.type.name !== 'code'),
  }));
  return trim(nest(leaves)).inner;
}

function leafOf(node: Node, inCell: boolean): PhrasingContent {
  switch (node.type.name) {
    case 'hardBreak':
      if (inCell) return { type: 'html', value: '<br>' };
      return node.attrs.soft ? { type: 'text', value: '\n' } : { type: 'break' };
    case 'image':
      return {
        type: 'image',
        url: attr(node, 'src'),
        alt: attr(node, 'alt'),
        title: attr(node, 'title'),
      };
    case 'itemLink':
      return {
        type: 'link',
        url: attr(node, 'path'),
        children: [{ type: 'text', value: attr(node, 'label') }],
      };
    case 'inlineSource':
      return { type: 'html', value: attr(node, 'text') };
    default: {
      const isCode = node.marks.some((mark) => mark.type.name === 'code');
      return { type: isCode ? 'inlineCode' : 'text', value: node.textContent };
    }
  }
}

type Leaf = { content: PhrasingContent; marks: Mark[] };

/** Turns runs of marked leaves into a tree, with the mark that reaches furthest outermost. */
function nest(leaves: Leaf[]): PhrasingContent[] {
  const tree: PhrasingContent[] = [];
  for (let at = 0, leaf = leaves[0]; leaf; leaf = leaves[at]) {
    const rest = leaves.slice(at);
    const reach = (mark: Mark) =>
      [...rest, null].findIndex((next) => !next || !mark.isInSet(next.marks));
    const [mark] = leaf.marks.toSorted((a, b) => reach(b) - reach(a));
    const run = rest.slice(0, mark ? reach(mark) : 1);
    const unmarked = ({ content, marks }: Leaf) => ({
      content,
      marks: marks.filter((each) => each.type !== mark?.type),
    });
    tree.push(...(mark ? wrap(mark, nest(run.map(unmarked))) : [leaf.content]));
    at += run.length;
  }
  return tree;
}

/** Markdown's emphasis cannot start or end with a space, so those go outside it. */
function wrap(mark: Mark, children: PhrasingContent[]): PhrasingContent[] {
  const type = WRAPPERS[mark.type.name];
  if (!type)
    return [{ type: 'link', url: attr(mark, 'href'), title: attr(mark, 'title'), children }];
  const { before, inner, after } = trim(children);
  return [...before, ...(inner.length > 0 ? [{ type, children: inner }] : []), ...after];
}

const isBlank = (node: PhrasingContent) =>
  node.type === 'break' || (node.type === 'text' && /^[ \t\n]*$/.test(node.value));

function trim(nodes: PhrasingContent[]) {
  const pieces = nodes.flatMap((node): PhrasingContent[] =>
    node.type === 'text' ? node.value.split(/( +)/).map((value) => ({ ...node, value })) : [node],
  );
  const start = Math.max(
    pieces.findIndex((piece) => !isBlank(piece)),
    0,
  );
  const end = pieces.findLastIndex((piece) => !isBlank(piece)) + 1;
  return {
    before: joinTexts(pieces.slice(0, start)),
    inner: joinTexts(pieces.slice(start, end)),
    after: joinTexts(pieces.slice(end)),
  };
}

/** What needs escaping depends on a text's neighbours, so each must be whole. */
function joinTexts(nodes: PhrasingContent[]): PhrasingContent[] {
  const joined: PhrasingContent[] = [];
  for (const node of nodes) {
    const last = joined.at(-1);
    if (node.type === 'text' && last?.type === 'text') last.value += node.value;
    else if (node.type !== 'text' || node.value) joined.push(node);
  }
  return joined;
}
