const NAME = 'passage';
const SETTLE_MS = 150;
/** How long a page may take to show the passage. */
const WATCH_MS = 15_000;
const LETTERS = /[\p{L}\p{N}]+/gu;

let stopWatching: (() => void) | undefined;

/**
 * Marks a passage on the page that is opening, and scrolls to it. It watches the page and not a
 * route, so it works for every kind of item and outlasts a redirect.
 */
export function markPassage(fragment: URLSearchParams): void {
  stopWatching?.();
  CSS.highlights.delete(NAME);
  const choices = [fragment.get('mark'), fragment.get('word')].map((text) => lettersOf(text ?? ''));
  let shown = choices.length;
  let pending: number | undefined;
  const look = () => {
    pending = undefined;
    const page = readPage();
    for (const [choice, letters] of choices.entries()) {
      const range = letters && page.find(letters);
      if (!range) continue;
      CSS.highlights.set(NAME, new Highlight(range));
      if (choice < shown) reveal(range);
      shown = Math.min(shown, choice);
      return;
    }
  };
  const lookSoon = () => void (pending ??= window.setTimeout(look, SETTLE_MS));
  const observer = new MutationObserver(lookSoon);
  observer.observe(document.body, { childList: true, subtree: true });
  const timer = setTimeout(() => observer.disconnect(), WATCH_MS);
  const stop = () => {
    observer.disconnect();
    clearTimeout(timer);
    clearTimeout(pending);
  };
  stopWatching = stop;
  lookSoon();
  // Once the person acts, what appears is no longer the page that the link opened.
  for (const type of ['pointerdown', 'keydown', 'popstate'])
    addEventListener(type, stop, { once: true });
}

/** Markdown, line breaks and punctuation differ between a passage and its page. Letters do not. */
function lettersOf(text: string): string {
  return text.match(LETTERS)?.join('') ?? '';
}

/** The most particular part of the page: a chat's messages, an open card or dialog, or all of it. */
function source(): Element | null {
  const params = new URLSearchParams(location.search);
  if (location.pathname === '/search') return null;
  if (params.has('message')) return document.querySelector('main [role=log]');
  if (params.has('card')) return document.querySelector('main ~ aside');
  return document.querySelector('[role=dialog]') ?? document.querySelector('main');
}

function readPage() {
  const runs: { node: Node; offset: number; at: number }[] = [];
  const root = source();
  const walker = root && document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  let letters = '';
  for (let node = walker?.nextNode(); node; node = walker?.nextNode()) {
    if (node.parentElement?.closest('header')) continue;
    for (const run of node.textContent?.matchAll(LETTERS) ?? []) {
      runs.push({ node, offset: run.index, at: letters.length });
      letters += run[0];
    }
  }
  return {
    find(sought: string): Range | null {
      const start = letters.indexOf(sought);
      const end = start + sought.length;
      const [first, last] = [
        runs.findLast(({ at }) => at <= start),
        runs.findLast(({ at }) => at < end),
      ];
      if (start < 0 || !first || !last) return null;
      const range = new Range();
      range.setStart(first.node, first.offset + start - first.at);
      range.setEnd(last.node, last.offset + end - last.at);
      return range;
    },
  };
}

/** By the range and not its element, which can be a whole file's text. */
function reveal(range: Range): void {
  for (let box = range.startContainer.parentElement; box; box = box.parentElement) {
    if (!/auto|scroll/.test(getComputedStyle(box).overflowY)) continue;
    const { top, height } = box.getBoundingClientRect();
    box.scrollTop += range.getBoundingClientRect().top - top - height / 3;
  }
}
