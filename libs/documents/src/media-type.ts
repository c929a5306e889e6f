/** How much of a file's start `mediaTypeOf` needs. */
export const HEAD_BYTES = 16_384;

export const PDF = 'application/pdf';
const OFFICE = 'application/vnd.openxmlformats-officedocument';
export const DOCX = `${OFFICE}.wordprocessingml.document`;
export const XLSX = `${OFFICE}.spreadsheetml.sheet`;
export const PPTX = `${OFFICE}.presentationml.presentation`;

const TEXT_TYPE = /^text\/|[/+](json|xml|yaml|toml|sql|rtf)$/;
/** Office formats are made of these, and the start of a file does not always say which one it is. */
const CONTAINER_TYPES = new Set(['application/zip', 'application/x-cfb']);

export function isText(mediaType: string): boolean {
  return TEXT_TYPE.test(mediaType);
}

/** The content decides. The name only tells kinds of text, or of container, apart. */
export async function mediaTypeOf(head: Buffer, name: string): Promise<string> {
  const [{ fileTypeFromBuffer }, { lookup }, { encodingOf }] = await Promise.all([
    import('file-type'),
    import('mime-types'),
    import('./encoding.ts'),
  ]);
  const named = lookup(name) || '';
  // It throws on some archives that are cut short, as the head of a large one is.
  const found = (await fileTypeFromBuffer(head).catch(() => undefined))?.mime;
  // A very small image, or a quiet recording, has so many NULs that it passes for UTF-16.
  if (found && /^image\/|^audio\/(wav|aiff)/.test(found) && head.includes(0)) return found;
  if (found !== PDF && encodingOf(head)) return isText(named) ? named : 'text/plain';
  const nameSaysMore = (!found || CONTAINER_TYPES.has(found)) && named.startsWith('application/');
  return nameSaysMore ? named : (found ?? 'application/octet-stream');
}
