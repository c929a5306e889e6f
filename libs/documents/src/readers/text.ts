import { type Content, Unreadable } from '../content.ts';
import { decode } from '../encoding.ts';

export async function read(bytes: Buffer, mediaType: string): Promise<Content> {
  const text = decode(bytes);
  if (text === null) throw new Unreadable('UNSUPPORTED');
  if (mediaType === 'text/html' || mediaType === 'application/xhtml+xml') {
    const { textOfHtml } = await import('./html.ts');
    return { text: textOfHtml(text), html: text };
  }
  if (mediaType === 'text/csv' || mediaType === 'text/tab-separated-values') {
    const { sheetOfCsv } = await import('./csv.ts');
    return { text, sheets: [sheetOfCsv(text)] };
  }
  return { text };
}
