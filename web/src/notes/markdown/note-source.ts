import { Fragment, type Node } from '@tiptap/pm/model';
import { ReplaceStep, type Transform } from '@tiptap/pm/transform';
import { diffArrays } from 'diff';
import type { Block, Parsed } from './parse.ts';
import { reparse } from './reparse.ts';
import { writeBlock } from './write.ts';

const CLOSED_FENCE = /^ {0,3}(```|~~~)[^]*\n {0,3}\1[`~]*\s*$/;

/** A block as it was read, and its place among the others. */
type Origin = { node: Node; index: number; gap: string; text: string };

/**
 * Ties an editor's document to the Markdown that it came from. A block that has not changed is
 * written back as the text that it was read from, so only what a person edits is ever respelled.
 */
export class NoteSource {
  #origins: Origin[] = [];
  #parsed: Parsed = { blocks: [], tail: '' };
  readonly #written = new WeakMap<Node, string>();

  write(doc: Node): string {
    const pieces = this.#pieces(doc).filter(({ text }) => text !== '');
    const texts = pieces.map(({ origin, text }, at) => {
      const previous = at === 0 ? -1 : pieces[at - 1]?.origin?.index;
      if (origin && previous === origin.index - 1) return origin.gap + text;
      return at === 0 ? text : `\n\n${text}`;
    });
    return texts.join('') + this.#parsed.tail;
  }

  /** Makes the document say `markdown`, touching only what differs, so that the cursor stays. */
  read(change: Transform, markdown: string): void {
    const parsed = reparse(markdown, this.#parsed);
    const { blocks } = parsed;
    const { schema } = change.doc.type;
    // An empty paragraph is in no Markdown, and stays where it is: someone is about to type in it.
    const pieces = this.#pieces(change.doc);
    const filled = pieces.filter(({ text }) => text !== '');
    const parts = diffArrays(filled.map(textOf), blocks.map(textOf));
    const places: number[] = [];
    let [old, shift] = [0, 0];
    parts.forEach(({ added, removed, count }, at) => {
      const end = (filled[old - 1]?.place ?? -1) + 1;
      const own = added ? [] : filled.slice(old, (old += count));
      if (!added && !removed) return void places.push(...own.map(({ place }) => place + shift));
      if (added && parts[at - 1]?.removed) return;
      const next = parts[at + 1];
      const addedCount = added ? count : next?.added ? next.count : 0;
      const fresh = blocks.slice(places.length, places.length + addedCount);
      const from = own[0]?.place ?? end;
      const to = (own.at(-1)?.place ?? from - 1) + 1;
      const nodes = fresh.map((block) => schema.nodeFromJSON(block.content()));
      replaceBlocks(change, from + shift, to + shift, nodes);
      places.push(...nodes.map((_, n) => from + shift + n));
      shift += nodes.length - (to - from);
    });
    this.#parsed = parsed;
    this.#origins = blocks.map(({ gap, text }, index) => {
      return { node: change.doc.child(places[index] ?? 0), index, gap, text };
    });
  }

  #pieces(doc: Node) {
    const present = new Set(doc.children);
    const byNode = new Map(this.#origins.map((origin) => [origin.node, origin]));
    // Undoing an edit makes an equal node, not the same one.
    const displaced = this.#origins.filter(({ node }) => !present.has(node));
    const origins = doc.children.map(
      (node) => byNode.get(node) ?? displaced.find((origin) => origin.node.eq(node)),
    );
    const order = origins.flatMap((origin, at) =>
      origin || this.#write(doc.child(at)) ? [origin] : [],
    );
    const unmoved = new Set(order.filter((origin, at) => origin && this.#isUnmoved(order, at)));
    return doc.children.map((node, place) => {
      const origin = origins[place];
      // Code that is indented or never closed would swallow a new neighbour, or be swallowed.
      const isFragile = node.type.name === 'codeBlock' && !CLOSED_FENCE.test(origin?.text ?? '');
      const kept = isFragile && !unmoved.has(origin) ? undefined : origin;
      return { place, origin: kept, text: kept?.text ?? this.#write(node) };
    });
  }

  #isUnmoved(order: (Origin | undefined)[], at: number): boolean {
    const index = order[at]?.index ?? 0;
    const isLast = at === order.length - 1;
    const next = this.#origins[index + 1];
    return (
      order[at - 1] === this.#origins[index - 1] && (isLast || (!!next && order[at + 1] === next))
    );
  }

  #write(node: Node): string {
    const text = this.#written.get(node) ?? writeBlock(node);
    this.#written.set(node, text);
    return text;
  }
}

const textOf = ({ text }: Pick<Block, 'text'>) => text;

/** Puts `nodes` in the place of the top-level blocks from `from` up to `to`. */
function replaceBlocks(change: Transform, from: number, to: number, nodes: Node[]): void {
  const { children, type } = change.doc;
  const offset = Fragment.fromArray(children.slice(0, from)).size;
  const [old, fresh] = [Fragment.fromArray(children.slice(from, to)), Fragment.fromArray(nodes)];
  const start = old.findDiffStart(fresh);
  const end = old.findDiffEnd(fresh);
  if (start === null || !end) return;
  const paired = Math.min(to - from, nodes.length);
  if (paired > 0 && Math.max(to - from, nodes.length) > 1) {
    replaceBlocks(change, from + paired, to, nodes.slice(paired));
    return nodes
      .slice(0, paired)
      .forEach((node, n) => replaceBlocks(change, from + n, from + n + 1, [node]));
  }
  const overlap = Math.max(start - Math.min(end.a, end.b), 0);
  const slice = type.create(null, fresh).slice(start, end.b + overlap);
  const narrow = new ReplaceStep(offset + start, offset + end.a + overlap, slice);
  const wanted = Fragment.fromArray(children.toSpliced(from, to - from, ...nodes));
  const fits = to - from === 1 && nodes.length === 1;
  if (fits && narrow.apply(change.doc).doc?.content.eq(wanted)) change.step(narrow);
  else change.replaceWith(offset, offset + old.size, fresh);
}
