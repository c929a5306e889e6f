import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const root = dirname(createRequire(import.meta.url).resolve('#package'));

/** A path inside the package, the same whether the caller runs from source or from dist/. */
export function packagePath(...segments: string[]): string {
  return join(root, ...segments);
}
