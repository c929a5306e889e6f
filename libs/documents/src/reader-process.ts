// Node runs this file and its imports with types stripped, so they import no lib and use no enum.
import { type Content, MAX_TEXT_LENGTH, type Origin, type Reading, Unreadable } from './content.ts';
import { serveIsolated } from './isolation.ts';
import { DOCX, isText, PDF, PPTX, XLSX } from './media-type.ts';

export type Job = {
  bytes: Buffer;
  mediaType: string;
  origin: Origin | undefined;
  /** The bytes are only the start of the file. */
  partial: boolean;
};
type Reader = { read(bytes: Buffer, mediaType: string): Content | Promise<Content> };

const MAX_HTML_LENGTH = 5_000_000;

async function loadReader({ mediaType, origin }: Job): Promise<Reader> {
  if (origin && isText(mediaType)) {
    const page = await import('./readers/web-page.ts');
    return { read: (bytes) => page.read(bytes, mediaType, origin) };
  }
  switch (mediaType) {
    case PDF:
      return import('./readers/pdf.ts');
    case DOCX:
      return import('./readers/docx.ts');
    case XLSX:
      return import('./readers/xlsx.ts');
    case PPTX:
      return import('./readers/pptx.ts');
    default:
      return import('./readers/text.ts');
  }
}

async function read(job: Job): Promise<Reading> {
  const { bytes, mediaType, partial } = job;
  const reader = await loadReader(job);
  try {
    const content = await reader.read(bytes, mediaType);
    if (!isText(mediaType) && !content.text.trim() && !content.html) return { problem: 'NO_TEXT' };
    const truncated = partial || content.text.length > MAX_TEXT_LENGTH;
    const html = (content.html?.length ?? 0) > MAX_HTML_LENGTH ? undefined : content.html;
    return { ...content, html, text: content.text.slice(0, MAX_TEXT_LENGTH), truncated };
  } catch (error) {
    return { problem: error instanceof Unreadable ? error.problem : 'CORRUPT' };
  }
}

serveIsolated(read);
