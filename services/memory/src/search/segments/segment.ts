import { z } from 'zod';
import { searchKind } from '#libs/contracts';
import type { StoredBlock } from './postings.ts';

/** What a query can filter on. Passages that agree in all of it share one. */
const place = z.object({
  kind: searchKind,
  scopeId: z.string().nullable(),
  readers: z.array(z.string()).nullable(),
});
export type Place = z.infer<typeof place>;

export const segmentHead = z.object({ places: z.array(place), firstTerms: z.array(z.string()) });

export const SPEAKER_MARK = '@';
export const TRAIT = { asks: 1, endsAsking: 2, tellsTime: 4 };

/** A column for each fact, by a passage's ordinal in its segment. */
export class Facts {
  readonly bytes: Buffer;
  readonly numbers: Int32Array;
  /** An index into the segment's places. */
  readonly places: Int32Array;
  /** A hash of the item or conversation. */
  readonly threads: Int32Array;
  /** Where it stands in its thread. */
  readonly positions: Int32Array;
  /** Since 1970. */
  readonly minutes: Int32Array;
  readonly lengths: Uint16Array;
  readonly traits: Uint16Array;

  static readonly BYTES_EACH = 24;

  constructor(readonly count: number) {
    const buffer = new ArrayBuffer(count * Facts.BYTES_EACH);
    const column = (index: number) => new Int32Array(buffer, 4 * count * index, count);
    this.bytes = Buffer.from(buffer);
    this.numbers = column(0);
    this.places = column(1);
    this.threads = column(2);
    this.positions = column(3);
    this.minutes = column(4);
    this.lengths = new Uint16Array(buffer, 20 * count, count);
    this.traits = new Uint16Array(buffer, 22 * count, count);
  }

  static from(bytes: Uint8Array): Facts {
    const facts = new Facts(bytes.length / Facts.BYTES_EACH);
    facts.bytes.set(bytes);
    return facts;
  }

  /** Copies all but the place, which is another in each segment. */
  copy(to: number, other: Facts, from: number): void {
    for (const name of [
      'numbers',
      'threads',
      'positions',
      'minutes',
      'lengths',
      'traits',
    ] as const) {
      this[name][to] = other[name][from] ?? 0;
    }
  }
}

export type NewSegment = { places: Place[]; facts: Facts; blocks: StoredBlock[] };

/** Gives equal places one index. */
export class PlaceList {
  readonly places: Place[] = [];
  private readonly byText = new Map<string, number>();
  private readonly byObject = new Map<Place, number>();

  indexOf(given: Place): number {
    return this.byObject.get(given) ?? this.add(given);
  }

  private add(given: Place): number {
    const text = `${given.kind} ${given.scopeId} ${given.readers?.join()}`;
    const index = this.byText.get(text) ?? this.places.push(given) - 1;
    this.byText.set(text, index);
    this.byObject.set(given, index);
    return index;
  }
}
