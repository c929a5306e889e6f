/** A block is read whole, so it is small. A longer posting list gets a block to itself. */
const BLOCK_BYTES = 2000;
/** It fits in one byte, and a higher count would not change a score. */
const MAX_COUNT = 127;

/** `terms` are in order, with spaces between. Each has a length and then its list in `postings`. */
export type StoredBlock = { terms: string; postings: Buffer };

/** Numbers of seven bits a byte, the lowest first. */
class ByteWriter {
  private bytes = Buffer.allocUnsafe(BLOCK_BYTES);
  length = 0;

  add(value: number): void {
    this.reserve(5);
    let rest = value;
    for (; rest > 127; rest >>>= 7) this.bytes[this.length++] = (rest & 127) | 128;
    this.bytes[this.length++] = rest;
  }

  /** Empties the other into this one. */
  take(other: ByteWriter): void {
    this.reserve(other.length);
    this.length += other.bytes.copy(this.bytes, this.length, 0, other.length);
    other.length = 0;
  }

  drain(): Buffer {
    const copy = Buffer.from(this.bytes.subarray(0, this.length));
    this.length = 0;
    return copy;
  }

  private reserve(more: number): void {
    if (this.length + more <= this.bytes.length) return;
    this.bytes = Buffer.concat([this.bytes], 2 * (this.length + more));
  }
}

class ByteReader {
  at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  next(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++] ?? 0;
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  }
}

/** Takes terms in order, and each term's passages in order. */
export class BlockWriter {
  private readonly blocks: StoredBlock[] = [];
  private readonly block = new ByteWriter();
  private readonly list = new ByteWriter();
  private terms = '';
  private previous = 0;

  /** Most counts are 1, which takes only the lowest bit of the gap. */
  addPosting(ordinal: number, count: number): void {
    this.list.add(2 * (ordinal - this.previous) + (count > 1 ? 1 : 0));
    if (count > 1) this.list.add(Math.min(count, MAX_COUNT));
    this.previous = ordinal;
  }

  /** The postings added since the last term are this one's. */
  endTerm(term: string): void {
    this.previous = 0;
    if (this.list.length === 0) return;
    if (this.terms.length + this.block.length + this.list.length > BLOCK_BYTES) this.endBlock();
    this.terms += this.terms ? ` ${term}` : term;
    this.block.add(this.list.length);
    this.block.take(this.list);
  }

  finish(): StoredBlock[] {
    this.endBlock();
    return this.blocks;
  }

  private endBlock(): void {
    if (this.terms) this.blocks.push({ terms: this.terms, postings: this.block.drain() });
    this.terms = '';
  }
}

/** Calls back with the posting list of each term that is wanted. */
export function eachList(
  { terms, postings }: StoredBlock,
  isWanted: (term: string) => boolean,
  hear: (term: string, list: Uint8Array) => void,
): void {
  const reader = new ByteReader(postings);
  for (const term of terms.split(' ')) {
    const length = reader.next();
    if (isWanted(term)) hear(term, postings.subarray(reader.at, reader.at + length));
    reader.at += length;
  }
}

/** Unpacks one posting list at a time, into arrays that it uses again. */
export class Unpacker {
  readonly ordinals: Int32Array;
  readonly counts: Int32Array;

  /** `capacity` is the number of passages in the largest segment. */
  constructor(capacity: number) {
    this.ordinals = new Int32Array(capacity);
    this.counts = new Int32Array(capacity);
  }

  /** Gives the number of postings. */
  unpack(list: Uint8Array): number {
    const { ordinals, counts } = this;
    const { length } = list;
    let size = 0;
    let ordinal = 0;
    // The innermost loop of a search, so the gap is read in place.
    for (let at = 0; at < length; size++) {
      let byte = list[at++] ?? 0;
      let gap = byte & 127;
      for (let shift = 7; byte > 127; shift += 7) gap |= ((byte = list[at++] ?? 0) & 127) << shift;
      ordinals[size] = ordinal += gap >>> 1;
      counts[size] = gap & 1 ? (list[at++] ?? 0) : 1;
    }
    return size;
  }
}
