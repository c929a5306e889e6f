import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { z } from 'zod';

const PACKAGE = '@fontsource-variable/noto-sans-sc';
const require = createRequire(import.meta.url);

export type FontSlice = { family: string; woff2: Buffer };

/** The slices of the bundled font that a text needs, so that no chart depends on the host's fonts. */
export function slicesFor(text: string): FontSlice[] {
  const ranges = z.record(z.string(), z.string()).parse(require(`${PACKAGE}/unicode.json`));
  const missing = new Set(`0${text}`);
  // The list ends with Latin, which is also in other slices but has its kerning there.
  return Object.entries(ranges)
    .toReversed()
    .flatMap(([name, range]) => {
      const covered = new RegExp(
        `[${range.replaceAll(/(?:U\+)?([\da-f]+),?/gi, String.raw`\u{$1}`)}]`,
        'u',
      );
      const found = [...missing].filter((character) => covered.test(character));
      if (found.length === 0) return [];
      for (const character of found) missing.delete(character);
      const slice = name.replaceAll(/[[\]]/g, '');
      const path = require.resolve(`${PACKAGE}/files/noto-sans-sc-${slice}-wght-normal.woff2`);
      return { family: `noto-${slice}`, woff2: readFileSync(path) };
    });
}

export function fontFaces(slices: FontSlice[]): string {
  const faces = slices.map(
    ({ family, woff2 }) =>
      `@font-face{font-family:${family};font-weight:100 900;src:url(data:font/woff2;base64,${woff2.toString('base64')})}`,
  );
  return `<style>${faces.join('')}</style>`;
}
