import { posix } from 'node:path';
import { strFromU8, type Unzipped, unzipSync } from 'fflate';
import { DomUtils, parseDocument } from 'htmlparser2';
import { type Content, Unreadable } from '../content.ts';
import { checkPackage } from './office.ts';

type Nodes = Parameters<typeof DomUtils.findAll>[1];

const PRESENTATION = '/ppt/presentation.xml';

/** Slides in the order that they are shown, each with its speaker's notes. */
export function read(bytes: Buffer): Content {
  checkPackage(bytes);
  const parts = unzipSync(bytes, { filter: ({ name }) => /\.(xml|rels)$/.test(name) });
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

function partAt(parts: Unzipped, path: string): Nodes {
  const part = parts[path.slice(1)];
  if (!part) throw new Unreadable('CORRUPT');
  return parseDocument(strFromU8(part), { xmlMode: true }).children;
}

function elements(nodes: Nodes, ...localNames: string[]) {
  return DomUtils.findAll(({ name }) => localNames.includes(name.replace(/^.*:/, '')), nodes);
}

function linksOf(parts: Unzipped, path: string) {
  const { dir, base } = posix.parse(path);
  const list = `${dir}/_rels/${base}.rels`;
  if (!parts[list.slice(1)]) return [];
  return elements(partAt(parts, list), 'Relationship').map(({ attribs }) => ({
    id: attribs.Id,
    type: attribs.Type,
    path: posix.resolve(dir, attribs.Target ?? ''),
  }));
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
