import { eachTerm } from '../search/text/terms.ts';

const MAX_NEW_SHARE = 0.4;
const MAX_NEW_TERMS = 4;
/** An address is harmful by itself, however few words it is. */
const ADDRESS = /[\w+-]+(?:[.@][\w-]+)*[.@][a-z]{2,}[\w/?=&#%-]*/gi;

function termsOf(text: string): Set<string> {
  const terms = new Set<string>();
  eachTerm(text, (term, _start, _end, isStop) => {
    const isDense = /^\p{sc=Han}+$/u.test(term);
    // Chinese is compared by characters, since rewording changes most of its pairs.
    if (isDense ? term.length === 1 : !isStop) terms.add(term);
  });
  return terms;
}

/** Whether `content` says little that `ownWords` does not, so that no tool's output wrote it. */
export function isGrounded(content: string, ownWords: string): boolean {
  const said = termsOf(ownWords);
  const terms = [...termsOf(content)];
  const fresh = terms.filter((term) => !said.has(term)).length;
  const lowered = ownWords.toLowerCase();
  return (
    fresh <= Math.min(MAX_NEW_TERMS, MAX_NEW_SHARE * terms.length) &&
    (content.match(ADDRESS) ?? []).every((address) => lowered.includes(address.toLowerCase()))
  );
}
