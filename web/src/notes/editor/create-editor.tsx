import type { EditorOptions } from '@tiptap/core';
import { TaskItem } from '@tiptap/extension-list';
import { Placeholder } from '@tiptap/extensions';
import { Fragment, Slice } from '@tiptap/pm/model';
import type { EditorView } from '@tiptap/pm/view';
import {
  Editor,
  NodeViewWrapper,
  type ReactNodeViewProps,
  ReactNodeViewRenderer,
} from '@tiptap/react';
import { ItemChip } from '../../items/item-chip.tsx';
import { itemAt } from '../../items/kinds.ts';
import { parseBlocks } from '../markdown/parse.ts';
import { contentExtensions, ItemLink } from '../markdown/schema.ts';
import { t } from '../strings.ts';
import { insertFiles } from './images.ts';
import { suggestions } from './suggestions.tsx';

function ItemLinkView({ node: { attrs } }: ReactNodeViewProps) {
  const item = itemAt(String(attrs.path));
  const label = String(attrs.label);
  return (
    <NodeViewWrapper as="span">
      {item ? <ItemChip {...item}>{label}</ItemChip> : label}
    </NodeViewWrapper>
  );
}

/** Several lines of plain text from the clipboard are taken for Markdown. */
function parsePasted(text: string, view: EditorView): Slice {
  const { schema } = view.state;
  const nodes = text.includes('\n')
    ? parseBlocks(text).blocks.map((block) => schema.nodeFromJSON(block.content()))
    : [schema.text(text)];
  return Slice.maxOpen(Fragment.fromArray(nodes));
}

function openLink({ target, metaKey, ctrlKey }: MouseEvent): boolean {
  const link = target instanceof Element && target.closest('a[target]');
  if (!(link instanceof HTMLAnchorElement) || !(metaKey || ctrlKey)) return false;
  window.open(link.href, '_blank', 'noreferrer');
  return true;
}

export function createEditor(noteId: string, editable: boolean): Editor {
  const attach = (files?: FileList) => {
    if (files?.length) insertFiles(editor, noteId, files);
    return Boolean(files?.length);
  };
  const editorProps: EditorOptions['editorProps'] = {
    attributes: {
      class: 'prose note-text',
      role: 'textbox',
      'aria-multiline': 'true',
      'aria-label': t('text'),
    },
    // Office programs put a picture of the text on the clipboard beside the text itself.
    handlePaste: (_, { clipboardData: data }) =>
      !data?.getData('text/plain') && attach(data?.files),
    handleDrop: (_, { dataTransfer }) => attach(dataTransfer?.files),
    handleClick: (_, __, event) => openLink(event),
    clipboardTextParser: (text, _, __, view) => parsePasted(text, view),
  };
  const content = contentExtensions({
    itemLink: ItemLink.extend({ addNodeView: () => ReactNodeViewRenderer(ItemLinkView) }),
    taskItem: TaskItem.configure({
      a11y: { checkboxLabel: (node) => t('task', { name: node.textContent }) },
    }),
  });
  const editor: Editor = new Editor({
    editable,
    editorProps,
    extensions: [
      ...content,
      Placeholder.configure({ placeholder: t('hint') }),
      suggestions(noteId),
    ],
  });
  return editor;
}
