import { makeVar } from '@apollo/client';
import { useReactiveVar } from '@apollo/client/react';
import { Extension } from '@tiptap/core';
import { PluginKey } from '@tiptap/pm/state';
import { Suggestion, type SuggestionOptions, type SuggestionProps } from '@tiptap/suggestion';
import { createPortal } from 'react-dom';
import { t } from '../strings.ts';
import { blockChoices, type Choice, linkChoices } from './choices.ts';

type Offer = SuggestionProps<Choice, Choice>;

const menu = makeVar<{ offer: Offer; index: number } | null>(null);

function onKeyDown({ key }: KeyboardEvent): boolean {
  const open = menu();
  const choice = open?.offer.items[open.index];
  if (!open || !choice) return false;
  const { offer, index } = open;
  const step = { ArrowDown: 1, ArrowUp: offer.items.length - 1 }[key];
  if (step !== undefined) menu({ offer, index: (index + step) % offer.items.length });
  else if (key === 'Enter' || key === 'Tab') offer.command(choice);
  else return false;
  return true;
}

const shared: Partial<SuggestionOptions<Choice, Choice>> = {
  // Chinese has no space before the sign. After a Latin letter, it is part of an address or a path.
  allowedPrefixes: null,
  allow: ({ state: { doc }, range: { from } }) =>
    !doc.resolve(from).parent.type.spec.code && !/[\w:/.]/.test(doc.textBetween(from - 1, from)),
  command: ({ editor, range, props }) => {
    const chain = editor.chain().focus().deleteRange(range);
    props.apply(chain, editor);
    chain.run();
  },
  render: () => ({
    onStart: (offer) => menu({ offer, index: 0 }),
    onUpdate: (offer) => menu({ offer, index: 0 }),
    onExit: () => menu(null),
    onKeyDown: ({ event }) => onKeyDown(event),
  }),
};

/** The / menu of blocks, and the @ menu of people and items. */
export function suggestions(noteId: string) {
  const sources = {
    '/': (typed: string) => blockChoices(noteId, typed),
    '@': (typed: string) => linkChoices(noteId, typed),
  };
  return Extension.create({
    name: 'suggestions',
    // Enter must pick a choice before a list or table sees it.
    priority: 200,
    addProseMirrorPlugins() {
      return Object.entries(sources).map(([char, find]) =>
        Suggestion<Choice, Choice>({
          ...shared,
          editor: this.editor,
          pluginKey: new PluginKey(char),
          char,
          items: ({ query }) => find(query),
        }),
      );
    },
  });
}

export function SuggestionMenu() {
  const open = useReactiveVar(menu);
  if (!open || open.offer.items.length === 0) return null;
  const { offer, index } = open;
  return createPortal(
    <div
      ref={(element) => (element ? offer.mount(element) : undefined)}
      role="listbox"
      aria-label={t('suggestions')}
      tabIndex={0}
      className="popup absolute z-40 max-h-88 w-64 overflow-y-auto p-1"
    >
      {offer.items.map((choice, at) => (
        <div
          key={`${at} ${choice.label}`}
          ref={(row) => (at === index ? row?.scrollIntoView({ block: 'nearest' }) : undefined)}
          role="option"
          tabIndex={-1}
          aria-selected={at === index}
          className="flex h-8 cursor-default items-center gap-2.5 rounded-md px-2 hover:bg-hover aria-selected:bg-selected"
          onMouseDown={(event) => {
            event.preventDefault();
            offer.command(choice);
          }}
        >
          <choice.icon className="text-muted" />
          <span className="truncate">{choice.label}</span>
          <span className="ml-auto shrink-0 text-xs text-soft">{choice.detail}</span>
        </div>
      ))}
    </div>,
    document.body,
  );
}
