import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';
import iconv from 'iconv-lite';
import { type Content, type Origin, Unreadable } from '../content.ts';
import { decode } from '../encoding.ts';

/** Text from the web, in the encoding that it declares. HTML becomes Markdown. */
export async function read(bytes: Buffer, mediaType: string, origin: Origin): Promise<Content> {
  const declared = new Sniffer({ transportLayerEncodingLabel: origin.charset });
  declared.write(bytes);
  const text =
    declared.resultType === ResultType.DEFAULT
      ? decode(bytes)
      : iconv.decode(bytes, declared.encoding);
  if (text === null) throw new Unreadable('UNSUPPORTED');
  if (!/html/.test(mediaType)) return { text };
  const { markdownOf } = await import('./page-markdown.ts');
  return { text: markdownOf(text, origin.url) };
}
