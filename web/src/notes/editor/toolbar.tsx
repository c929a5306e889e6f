import type { Editor } from '@tiptap/core';
import { useEditorState } from '@tiptap/react';
import {
  BetweenHorizontalEnd,
  BetweenVerticalEnd,
  Bold,
  Code,
  Columns2,
  Grid2x2X,
  Italic,
  Link,
  Rows2,
  Strikethrough,
} from 'lucide-react';
import { useState } from 'react';
import { IconButton } from '../../ui/button.tsx';
import { InlineInput } from '../../ui/inline-input.tsx';
import { t } from '../strings.ts';
import { blockChoices, type Choice } from './choices.ts';

const marks = [
  ['bold', Bold],
  ['italic', Italic],
  ['strike', Strikethrough],
  ['code', Code],
] as const;

const tableChoices = (): Choice[] => [
  { label: t('addRow'), icon: BetweenHorizontalEnd, apply: (chain) => chain.addRowAfter() },
  { label: t('addColumn'), icon: BetweenVerticalEnd, apply: (chain) => chain.addColumnAfter() },
  { label: t('deleteRow'), icon: Rows2, apply: (chain) => chain.deleteRow() },
  { label: t('deleteColumn'), icon: Columns2, apply: (chain) => chain.deleteColumn() },
  { label: t('deleteTable'), icon: Grid2x2X, apply: (chain) => chain.deleteTable() },
];

export function Toolbar({ editor, noteId }: { editor: Editor; noteId: string }) {
  const [isLinking, setLinking] = useState(false);
  const active = useEditorState({
    editor,
    selector: () =>
      [...marks.map(([name]) => name), 'link', 'table'].filter((n) => editor.isActive(n)),
  });
  const run = (apply: Choice['apply']) => {
    const chain = editor.chain().focus();
    apply(chain, editor);
    chain.run();
  };
  const link = (href: string) =>
    run((chain) =>
      editor.state.selection.empty
        ? chain.insertContent({
            type: 'text',
            text: href,
            marks: [{ type: 'link', attrs: { href } }],
          })
        : chain.setLink({ href }),
    );
  return (
    <div
      role="toolbar"
      aria-label={t('formatting')}
      className="sticky top-0 z-10 -mx-1.5 flex h-10 items-center gap-0.5 overflow-x-auto bg-surface"
    >
      {marks.map(([name, icon]) => (
        <IconButton
          key={name}
          icon={icon}
          label={t(name)}
          aria-pressed={active.includes(name)}
          onClick={() => run((chain) => chain.toggleMark(name))}
        />
      ))}
      <IconButton
        icon={Link}
        label={t('link')}
        aria-pressed={active.includes('link')}
        onClick={() =>
          active.includes('link') ? run((chain) => chain.unsetLink()) : setLinking(true)
        }
      />
      <span className="mx-1 h-4 shrink-0 border-l" />
      {isLinking ? (
        <InlineInput
          label={t('address')}
          onCommit={(href) =>
            Promise.resolve(link(/^(\w+:|[/#])/.test(href) ? href : `https://${href}`))
          }
          onClose={() => setLinking(false)}
        />
      ) : (
        (active.includes('table') ? tableChoices() : blockChoices(noteId)).map(
          ({ label, icon, apply }) => (
            <IconButton key={label} icon={icon} label={label} onClick={() => run(apply)} />
          ),
        )
      )}
    </div>
  );
}
