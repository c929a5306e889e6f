import { DomUtils } from 'htmlparser2';
import { type Content, Unreadable } from '../content.ts';
import { checkPackage, elements, linksOf, type Nodes, partAt, partsOf } from './office.ts';

const PRESENTATION = '/ppt/presentation.xml';

/** Slides in the order that they are shown, each with its speaker's notes. */
export function read(bytes: Buffer): Content {
  checkPackage(bytes);
  const parts = partsOf(bytes);
  const links = linksOf(parts, PRESENTATION);
  const slides = elements(partAt(parts, PRESENTATION), 'sldId').flatMap(({ attribs }) => {
    const slide = links.find(({ id }) => id === attribs['r:id']);
    if (!slide) return [];
    const notes = linksOf(parts, slide.path).filter(({ type }) => type?.endsWith('/notesSlide'));
    return [[slide, ...notes].flatMap(({ path }) => paragraphsOf(partAt(parts, path)))];
  });
  if (slides.flat().length === 0) throw new Unreadable('NO_TEXT');
  return { text: slides.map((lines, i) => [`# Slide ${i + 1}`, ...lines].join('\n')).join('\n\n') };
}

/** Fields, which hold slide numbers and today's date, are left out. */
function paragraphsOf(nodes: Nodes): string[] {
  return elements(nodes, 'p')
    .map(({ children }) =>
      elements(children, 'r', 'br')
        .map((run) => DomUtils.textContent(elements(run.children, 't')) || '\n')
        .join(''),
    )
    .filter((line) => line.trim());
}
