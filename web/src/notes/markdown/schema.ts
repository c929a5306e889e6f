import { Extension, Node } from '@tiptap/core';
import { Code } from '@tiptap/extension-code';
import { Image } from '@tiptap/extension-image';
import { TaskItem, TaskList } from '@tiptap/extension-list';
import { Table, TableCell, TableHeader, TableRow } from '@tiptap/extension-table';
import { StarterKit } from '@tiptap/starter-kit';

const OWN_FILE = /^\/files\/[\da-f-]{36}$/;
const inlineAtom = { group: 'inline', inline: true, atom: true };

/** Markdown that the editor has no form for, such as HTML or a footnote. It is edited as text. */
const Source = Node.create({
  name: 'source',
  group: 'block',
  content: 'text*',
  marks: '',
  code: true,
  parseHTML: () => [{ tag: 'pre[data-source]', preserveWhitespace: 'full', priority: 60 }],
  renderHTML: () => ['pre', { 'data-source': '' }, 0],
});

const InlineSource = Node.create({
  name: 'inlineSource',
  ...inlineAtom,
  addAttributes: () => ({ text: { parseHTML: (element) => element.textContent } }),
  parseHTML: () => [{ tag: 'span[data-source]' }],
  renderHTML: ({ node }) => ['span', { 'data-source': '' }, String(node.attrs.text)],
  renderText: ({ node }) => String(node.attrs.text),
});

/** `[label](/TYPE/ID)`. */
export const ItemLink = Node.create({
  name: 'itemLink',
  ...inlineAtom,
  addAttributes: () => ({ path: {}, label: {} }),
  parseHTML: () => [{ tag: 'span[path][label]' }],
  renderHTML: ({ node, HTMLAttributes }) => ['span', HTMLAttributes, String(node.attrs.label)],
  renderText: ({ node }) => String(node.attrs.label),
});

/** An image's address can carry data out, so only the workspace's own files load. */
const OwnImage = Image.extend({
  parseHTML: () => [{ tag: 'img[src]:not([src^="data:"])' }, { tag: 'span[data-image]' }],
  renderHTML: ({ HTMLAttributes: given }) =>
    OWN_FILE.test(String(given.src))
      ? ['img', given]
      : ['span', { ...given, 'data-image': '' }, String(given.alt || given.src)],
  addNodeView: () => null,
}).configure({ inline: true });

/** What Markdown tells apart and the editor otherwise would not. */
const Spelling = Extension.create({
  name: 'spelling',
  addGlobalAttributes: () => [
    { types: ['hardBreak'], attributes: { soft: { default: false } } },
    {
      types: ['bulletList', 'orderedList', 'taskList'],
      attributes: { loose: { default: false, rendered: false } },
    },
  ],
});

/** All that a note can hold, which is only what Markdown can store. */
export function contentExtensions({ itemLink = ItemLink, taskItem = TaskItem } = {}) {
  return [
    StarterKit.configure({ underline: false, code: false, link: { openOnClick: false } }),
    Code.extend({ excludes: '' }),
    TaskList,
    taskItem.configure({ nested: true }),
    Table,
    TableRow,
    TableHeader.extend({ content: 'paragraph' }),
    TableCell.extend({ content: 'paragraph' }),
    OwnImage,
    itemLink,
    Source,
    InlineSource,
    Spelling,
  ];
}
