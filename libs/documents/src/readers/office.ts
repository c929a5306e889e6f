import { posix } from 'node:path';
import { strFromU8, type Unzipped, unzipSync } from 'fflate';
import { DomUtils, parseDocument } from 'htmlparser2';
import { Unreadable } from '../content.ts';

export type Nodes = Parameters<typeof DomUtils.findAll>[1];

const MAX_UNPACKED_BYTES = 300 * 2 ** 20;
const COMPOUND_FILE = Buffer.from('d0cf11e0', 'hex');

/** Refuses early what can be told early. An archive that understates its size meets the memory limit. */
export function checkPackage(bytes: Buffer): void {
  if (bytes.subarray(0, 4).equals(COMPOUND_FILE)) {
    const locked = bytes.includes(Buffer.from('EncryptedPackage', 'utf16le'));
    throw new Unreadable(locked ? 'ENCRYPTED' : 'UNSUPPORTED');
  }
  let unpackedBytes = 0;
  unzipSync(bytes, {
    filter: ({ originalSize }) => {
      unpackedBytes += originalSize;
      return false;
    },
  });
  if (unpackedBytes > MAX_UNPACKED_BYTES) throw new Unreadable('TOO_LARGE');
}

export function partsOf(bytes: Buffer, wanted = /\.(xml|rels)$/): Unzipped {
  return unzipSync(bytes, { filter: ({ name }) => wanted.test(name) });
}

export function partAt(parts: Unzipped, path: string): Nodes {
  const part = parts[path.slice(1)];
  if (!part) throw new Unreadable('CORRUPT');
  return parseDocument(strFromU8(part), { xmlMode: true }).children;
}

export function elements(nodes: Nodes, ...localNames: string[]) {
  return DomUtils.findAll(({ name }) => localNames.includes(name.replace(/^.*:/, '')), nodes);
}

export function linksOf(parts: Unzipped, path: string) {
  const { dir, base } = posix.parse(path);
  const list = `${dir}/_rels/${base}.rels`;
  if (!parts[list.slice(1)]) return [];
  return elements(partAt(parts, list), 'Relationship').map(({ attribs }) => ({
    id: attribs.Id,
    type: attribs.Type,
    path: posix.resolve(dir, attribs.Target ?? ''),
  }));
}
