import { unzipSync } from 'fflate';
import { Unreadable } from '../content.ts';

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
