import mammoth from 'mammoth';
import type { Content } from '../content.ts';
import { textOfHtml } from './html.ts';
import { checkPackage } from './office.ts';

const MAX_PICTURES_LENGTH = 3_000_000;

export async function read(bytes: Buffer): Promise<Content> {
  checkPackage(bytes);
  let picturesLength = 0;
  const convertImage = mammoth.images.imgElement(async (image) => {
    const base64 = await image.readAsBase64String();
    picturesLength += base64.length;
    const fits = picturesLength <= MAX_PICTURES_LENGTH;
    return { src: fits ? `data:${image.contentType};base64,${base64}` : '' };
  });
  const styleMap = ["p[style-name='Title'] => h1:fresh"];
  const { value: html } = await mammoth.convertToHtml(
    { buffer: bytes },
    { convertImage, styleMap },
  );
  return { text: textOfHtml(html), html };
}
