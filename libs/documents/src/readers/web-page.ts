import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';
import type { Element, Parents, Root } from 'hast';
import iconv from 'iconv-lite';
import { type Content, type Origin, Unreadable } from '../content.ts';
import { decode } from '../encoding.ts';

/** What is not shown, or belongs to the site and not to the page. */
const CLUTTER = `script, style, noscript, template, svg, iframe, dialog, nav, select, [hidden],
  [role=navigation], [role=banner], [role=contentinfo], [role=dialog], body > footer,
  [style*="display:none"], [style*="display: none"], img:not([alt]), img[alt=""], img[src^="data:"]`;

/** Text from the web, in the encoding that it declares. HTML becomes Markdown. */
export async function read(bytes: Buffer, mediaType: string, origin: Origin): Promise<Content> {
  const declared = new Sniffer({ transportLayerEncodingLabel: origin.charset });
  declared.write(bytes);
  const text =
    declared.resultType === ResultType.DEFAULT
      ? decode(bytes)
      : iconv.decode(bytes, declared.encoding);
  if (text === null) throw new Unreadable('UNSUPPORTED');
  return { text: /html/.test(mediaType) ? await markdownOf(text, origin.url) : text };
}

async function markdownOf(html: string, url: string): Promise<string> {
  const [{ fromHtml }, { select, selectAll }, { toMdast }, { toMarkdown }, { gfmToMarkdown }] =
    await Promise.all([
      import('hast-util-from-html'),
      import('hast-util-select'),
      import('hast-util-to-mdast'),
      import('mdast-util-to-markdown'),
      import('mdast-util-gfm'),
    ]);
  // Without a doctype, a table would not end the paragraph before it.
  const page = fromHtml(`<!doctype html>${html}`);
  const title = select('head > title', page)?.children ?? [];
  const base = URL.parse(select('base', page)?.properties.href ?? '', url) ?? url;
  prune(page, new Set(selectAll(`head, ${CLUTTER}`, page)));
  const main = select('main, [role=main]', page) ?? page;
  for (const element of selectAll('a[href], img[src]', main)) makeAbsolute(element, base);
  // A table that holds another only lays the page out.
  for (const table of selectAll('table:has(table), table[role=presentation]', main)) unbox(table);

  const heading: Element = { type: 'element', tagName: 'h1', properties: {}, children: title };
  const lead = title.length > 0 && !select('h1', main) ? [heading] : [];
  const root: Root = { type: 'root', children: [...lead, ...main.children] };
  const extensions = [gfmToMarkdown({ tablePipeAlign: false })];
  return toMarkdown(toMdast(root), { bullet: '-', extensions }).trim();
}

function prune(parent: Parents, unwanted: Set<unknown>): void {
  parent.children = parent.children.filter(
    (node) => node.type !== 'comment' && !unwanted.has(node),
  );
  for (const child of parent.children) if (child.type === 'element') prune(child, unwanted);
}

function makeAbsolute({ properties, tagName }: Element, base: URL | string): void {
  const name = tagName === 'a' ? 'href' : 'src';
  properties[name] = URL.parse(String(properties[name]), String(base))?.href;
  properties.title = undefined;
}

function unbox(box: Element): void {
  const isCell = box.tagName === 'td' || box.tagName === 'th';
  box.tagName = 'div';
  if (isCell) return;
  for (const child of box.children) if (child.type === 'element') unbox(child);
}
