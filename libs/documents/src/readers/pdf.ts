import { fileURLToPath } from 'node:url';
import { getDocument } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { type Content, MAX_TEXT_LENGTH, Unreadable } from '../content.ts';

const assets = (folder: string) =>
  fileURLToPath(new URL(`${folder}/`, import.meta.resolve('pdfjs-dist/package.json')));

export async function read(bytes: Buffer): Promise<Content> {
  const pdf = await getDocument({
    data: new Uint8Array(bytes),
    // Chinese, Japanese and Korean documents often name a character map and do not embed it.
    cMapUrl: assets('cmaps'),
    standardFontDataUrl: assets('standard_fonts'),
  }).promise.catch((error: Error) => {
    throw error.name === 'PasswordException' ? new Unreadable('ENCRYPTED') : error;
  });
  let text = '';
  for (let number = 1; number <= pdf.numPages && text.length <= MAX_TEXT_LENGTH; number++) {
    const page = await pdf.getPage(number);
    for (const item of (await page.getTextContent()).items) {
      if ('str' in item) text += item.hasEOL ? `${item.str}\n` : item.str;
    }
    text += '\n\n';
    page.cleanup();
  }
  return { text: text.trim() };
}
