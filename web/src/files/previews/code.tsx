import { useEffect, useRef } from 'react';
import './code.css';

/** Colouring is for source files. On more than this it would hold up the page. */
const MAX_COLOURED_LENGTH = 100_000;

async function colour(element: HTMLElement, language: string): Promise<void> {
  const { default: highlighter } = await import('highlight.js/lib/common');
  if (!highlighter.getLanguage(language)) return;
  element.className = `language-${language}`;
  delete element.dataset.highlighted;
  highlighter.highlightElement(element);
}

export function Code({ text, name }: { text: string; name: string }) {
  const code = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!code.current) return;
    // The highlighter replaces the element's children, so React must not own them.
    code.current.textContent = text;
    const language = /\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? 'txt';
    if (language !== 'txt' && text.length <= MAX_COLOURED_LENGTH)
      void colour(code.current, language);
  }, [text, name]);
  return (
    <pre className="font-mono text-sm whitespace-pre-wrap wrap-anywhere">
      <code ref={code} />
    </pre>
  );
}
