import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';

/** 32 random bytes, made on first use and kept in a file that only its owner can read. */
export async function keptSecret(file: string, encoding: 'hex' | 'base64'): Promise<string> {
  if (!existsSync(file)) {
    const draft = `${file}.new`;
    await writeFile(draft, randomBytes(32).toString(encoding), { mode: 0o600, flush: true });
    await rename(draft, file);
  }
  return (await readFile(file, 'utf8')).trim();
}
