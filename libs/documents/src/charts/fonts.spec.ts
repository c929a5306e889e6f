import { createCanvas, GlobalFonts } from '@napi-rs/canvas';
import { slicesFor } from './fonts.ts';

it('draws each Chinese character as itself, from the bundled font alone', () => {
  const text = '家具图书電腦¥';
  GlobalFonts.removeAll();
  const slices = slicesFor(text);
  for (const { woff2, family } of slices) GlobalFonts.register(woff2, family);
  const pictures = text.split('').map((character) => {
    const canvas = createCanvas(40, 40);
    const pen = canvas.getContext('2d');
    pen.font = `30px ${slices.map(({ family }) => family).join()}`;
    pen.fillText(character, 4, 32);
    return canvas.toDataURL();
  });
  expect(new Set(pictures).size).toBe(text.length);
});
