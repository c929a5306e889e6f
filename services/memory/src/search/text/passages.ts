import { clip } from '#libs/contracts';

const PASSAGE_LENGTH = 1000;
/** The best place to cut first. */
const BREAKS = ['\n\n', '\n', '。', '. ', '，', ' '];

/** Markdown as it reads, without its marks and the ids in its links. */
export function withoutMarks(markdown: string): string {
  return markdown
    .replaceAll(
      /!?\[([^[\]\n]{0,300})\]\((https?:[^\s()]{1,2000})?[^\s()]{0,300}\)/g,
      (_, label: string, url?: string) => (url ? `${label} (${url})` : label),
    )
    .replaceAll(/^ {0,8}(?:#{1,6}|>|[-*] \[[ x]\]|[-*]) /gm, '')
    .replaceAll(/\*\*|~~|`+/g, '');
}

export function splitPassages(text: string): string[] {
  const passages: string[] = [];
  for (let start = 0; start < text.length;) {
    const most = clip(text.slice(start, start + PASSAGE_LENGTH), PASSAGE_LENGTH);
    const length = start + most.length < text.length ? cutIn(most) : most.length;
    const passage = most.slice(0, length).trim();
    if (passage) passages.push(passage);
    start += length;
  }
  return passages;
}

function cutIn(text: string): number {
  const ends = BREAKS.map((mark) => text.lastIndexOf(mark) + mark.length);
  return ends.find((end) => end > text.length / 2) ?? text.length;
}
