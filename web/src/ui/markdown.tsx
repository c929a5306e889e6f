import { cjk } from '@streamdown/cjk';
import { Image } from 'lucide-react';
import type { ReactNode } from 'react';
import { Streamdown, type StreamdownProps } from 'streamdown/core';
import { ItemChip } from '../items/item-chip.tsx';
import { itemAt } from '../items/kinds.ts';
import { Citation } from '../memory/run-memories.tsx';

function Anchor({ href = '', children }: { href?: string; children?: ReactNode }) {
  const item = itemAt(href);
  if (item) return <ItemChip {...item}>{children}</ItemChip>;
  const memoryId = /^\/memory\/([\da-f-]{8,36})$/.exec(href)?.[1];
  if (memoryId) return <Citation memoryId={memoryId} />;
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer" className="link">
      {children}
    </a>
  );
}

// Plain elements, which prose.css styles, in place of Streamdown's own.
const plainTags = [
  'h1',
  'h2',
  'h3',
  'h4',
  'h5',
  'h6',
  'ul',
  'ol',
  'li',
  'strong',
  'blockquote',
  'hr',
  'pre',
  'code',
  'table',
  'thead',
  'tbody',
  'tr',
  'th',
  'td',
] as const;

const components: StreamdownProps['components'] = {
  ...Object.fromEntries(plainTags.map((tag) => [tag, tag])),
  a: ({ href, children }) => <Anchor href={href}>{children}</Anchor>,
  // An image's address can carry data out, so it is only ever a link for the person to follow.
  img: ({ src, alt }) => (
    <Anchor href={src}>
      <Image className="mr-1 inline size-3.5 align-[-2px]" />
      {alt || src}
    </Anchor>
  ),
  input: ({ checked }) => <span>{checked ? '☑' : '☐'}</span>,
};

const plugins = { cjk };
const noPlugins: [] = [];

/** Markdown from a model or a person. HTML in it stays text, and it loads nothing. */
export function Markdown({ text, isStreaming = false }: { text: string; isStreaming?: boolean }) {
  return (
    <Streamdown
      className="prose"
      components={components}
      plugins={plugins}
      rehypePlugins={noPlugins}
      parseIncompleteMarkdown={isStreaming}
    >
      {text}
    </Streamdown>
  );
}
