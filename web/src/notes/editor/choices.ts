import type { ChainedCommands, Editor } from '@tiptap/core';
import {
  AtSign,
  Heading1,
  Heading2,
  Image,
  List,
  ListChecks,
  ListOrdered,
  type LucideIcon,
  Minus,
  SquareCode,
  Table,
  TextQuote,
} from 'lucide-react';
import { query } from '../../api/client.ts';
import { FindItemsDocument, MembersDocument } from '../../generated/graphql.ts';
import { iconOf, nameOf, pathOf } from '../../items/kinds.ts';
import { t } from '../strings.ts';
import { chooseImages } from './images.ts';

const MAX_PEOPLE = 4;

/** One line of the / or @ menu. */
export interface Choice {
  label: string;
  detail?: string;
  icon: LucideIcon;
  apply: (chain: ChainedCommands, editor: Editor) => unknown;
}

const blocks = [
  ['heading', Heading1, (chain) => chain.setHeading({ level: 1 })],
  ['subheading', Heading2, (chain) => chain.setHeading({ level: 2 })],
  ['bulletList', List, (chain) => chain.toggleBulletList()],
  ['orderedList', ListOrdered, (chain) => chain.toggleOrderedList()],
  ['taskList', ListChecks, (chain) => chain.toggleTaskList()],
  ['table', Table, (chain) => chain.insertTable({ rows: 3, cols: 3 })],
  ['codeBlock', SquareCode, (chain) => chain.setCodeBlock()],
  ['quote', TextQuote, (chain) => chain.setBlockquote()],
  ['divider', Minus, (chain) => chain.setHorizontalRule()],
] as const satisfies [string, LucideIcon, Choice['apply']][];

/** A block answers to its English name too, so that no input method is needed to find it. */
export function blockChoices(noteId: string, typed = ''): Choice[] {
  const image: Choice['apply'] = (_, editor) => chooseImages(editor, noteId);
  return [...blocks, ['image', Image, image] as const]
    .filter(([name]) => `${name} ${t(name)}`.toLowerCase().includes(typed.toLowerCase()))
    .map(([name, icon, apply]) => ({ label: t(name), icon, apply }));
}

export async function linkChoices(noteId: string, typed: string): Promise<Choice[]> {
  const [{ members }, { findItems }] = await Promise.all([
    query(MembersDocument, {}),
    query(FindItemsDocument, { query: typed }),
  ]);
  const space = { type: 'text', text: ' ' };
  const people = members.nodes
    .filter(({ user }) => user.name.toLowerCase().includes(typed.toLowerCase()))
    .slice(0, MAX_PEOPLE)
    .map(({ user: { name } }): Choice => ({
      label: name,
      detail: t('person'),
      icon: AtSign,
      apply: (chain) => chain.insertContent({ type: 'text', text: `@${name} ` }),
    }));
  const items = findItems
    .filter(({ id }) => id !== noteId)
    .map((item): Choice => ({
      label: item.label,
      detail: nameOf(item.type),
      icon: iconOf(item.type),
      apply: (chain) =>
        chain.insertContent([
          { type: 'itemLink', attrs: { path: pathOf(item), label: item.label } },
          space,
        ]),
    }));
  return [...people, ...items];
}
