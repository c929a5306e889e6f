import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';

/** PDF.js asks by name for character maps, fonts and decoders, when a document needs them. */
const pdfData: Plugin = {
  name: 'pdf-data',
  async writeBundle({ dir = '' }) {
    for (const folder of ['cmaps', 'standard_fonts', 'wasm']) {
      const source = new URL(folder, import.meta.resolve('pdfjs-dist/package.json'));
      const filter = (path: string) => !/\.wasm$|quickjs/i.test(path);
      await cp(source, join(dir, 'pdf', folder), { recursive: true, filter });
    }
  },
};

export default defineConfig({
  root: import.meta.dirname,
  plugins: [react(), tailwindcss(), pdfData],
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    // The content security policy refuses data: URLs.
    assetsInlineLimit: 0,
    rolldownOptions: {
      // One file for the first screen compresses better than the many that routes would share.
      output: { codeSplitting: { groups: [{ name: 'first', tags: ['$initial'] }] } },
    },
  },
});
