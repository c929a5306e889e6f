import { TRAIT } from '../segments/segment.ts';
import { nearness, type Period } from '../text/period.ts';
import type { View } from './filter.ts';

const MINUTES_A_DAY = 1440;

/** BM25's k1 and b. */
const SATURATION = 0.8;
const LENGTH_PULL = 0.5;

const NAMED_SPEAKER = { bonus: 0.05, factor: 1.6 };
const NAMED_DATE = { bonus: 4, gain: 0.5 };
/** A message that says when tends to report something. One that ends in a question does not. */
const TRAIT_FACTORS = { tellsTime: 1.2, endsAsking: 0.8 };
const SUBSTANCE_POWER = 0.1;

/** What a word's count in a passage is divided by. */
export function lengthNorm(length: number, usualLength: number): number {
  return 1 - LENGTH_PULL + (LENGTH_PULL * length) / usualLength;
}

export function saturated(count: number): number {
  return (count * (SATURATION + 1)) / (count + SATURATION);
}

export function kindOf({ places, facts }: View, ordinal: number) {
  return places[facts.places[ordinal] ?? 0]?.kind;
}

/** Adds who spoke, and when, to the score of a passage's words. */
export class Circumstances {
  private readonly byDay = new Map<number, number>();

  constructor(private readonly period: Period | null) {}

  weigh(score: number, view: View, ordinal: number, isNamed: boolean): number {
    const near = this.period ? this.nearnessOf(this.period, view, ordinal) : 0;
    const dated = (score + NAMED_DATE.bonus * near) * (1 + NAMED_DATE.gain * near);
    return isNamed ? (dated + NAMED_SPEAKER.bonus) * NAMED_SPEAKER.factor : dated;
  }

  /** No passage whose words score this or less can be weighed above `score`. */
  hopelessUpTo(score: number, isNamed: boolean): number {
    const dated = isNamed ? score / NAMED_SPEAKER.factor - NAMED_SPEAKER.bonus : score;
    return this.period ? dated / (1 + NAMED_DATE.gain) - NAMED_DATE.bonus : dated;
  }

  /** The day on which a note was last saved says little of what it is about. */
  private nearnessOf(period: Period, view: View, ordinal: number): number {
    const kind = kindOf(view, ordinal);
    if (kind !== 'MESSAGE' && kind !== 'EVENT') return 0;
    const day = Math.floor((view.facts.minutes[ordinal] ?? 0) / MINUTES_A_DAY);
    let near = this.byDay.get(day);
    if (near === undefined) this.byDay.set(day, (near = nearness(period, day)));
    return near;
  }
}

/** How likely a message is to hold an answer, whatever the question. */
export function substanceOf(view: View, ordinal: number): number {
  if (kindOf(view, ordinal) !== 'MESSAGE') return 1;
  const { traits, lengths, places } = view.facts;
  const usual = view.usualLengths[places[ordinal] ?? 0] ?? 1;
  const own = traits[ordinal] ?? 0;
  return (
    (((lengths[ordinal] ?? 0) + 2) / (usual + 2)) ** SUBSTANCE_POWER *
    (own & TRAIT.tellsTime ? TRAIT_FACTORS.tellsTime : 1) *
    (own & TRAIT.endsAsking ? TRAIT_FACTORS.endsAsking : 1)
  );
}
