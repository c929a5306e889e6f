import { crc32 } from 'node:zlib';
import { eachTerm } from '../text/terms.ts';
import { Pacer } from './pacer.ts';
import { BlockWriter } from './postings.ts';
import { Facts, type NewSegment, type Place, PlaceList, SPEAKER_MARK, TRAIT } from './segment.ts';

/** A word in a title counts as this many in the text. */
const TITLE_COUNT = 3;
const TELLS_TIME =
  /\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|(?:last|next|this|past) (?:week|month|year|night|summer|winter|spring|fall|autumn)|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:19|20)\d\d\b|years|months|weeks|days)|[昨今明前后][天晚年]|[上下本这]个?[周月]|周[一二三四五六日末]|最近/i;

export type Passage = {
  number: number;
  place: Place;
  itemId: string;
  position: number;
  at: Date;
  speaker: string | null;
  title: string;
  text: string;
};

/** Indexes passages that are in the order of their numbers. */
export async function buildSegment(passages: Passage[]): Promise<NewSegment> {
  const [facts, places, pacer] = [new Facts(passages.length), new PlaceList(), new Pacer()];
  // Each term's ordinals and counts, in turns.
  const lists = new Map<string, number[]>();
  for (const [ordinal, passage] of passages.entries()) {
    facts.numbers[ordinal] = passage.number;
    facts.places[ordinal] = places.indexOf(passage.place);
    facts.threads[ordinal] = crc32(passage.itemId);
    facts.positions[ordinal] = passage.position;
    facts.minutes[ordinal] = passage.at.getTime() / 60_000;
    facts.lengths[ordinal] = addTerms(lists, ordinal, passage);
    facts.traits[ordinal] = passage.place.kind === 'MESSAGE' ? traitsOf(passage.text) : 0;
    if (pacer.isDue) await pacer.pause();
  }
  const writer = new BlockWriter();
  for (const term of [...lists.keys()].toSorted()) {
    const list = lists.get(term) ?? [];
    for (let at = 0; at < list.length; at += 2) writer.addPosting(list[at] ?? 0, list[at + 1] ?? 0);
    writer.endTerm(term);
    if (pacer.isDue) await pacer.pause();
  }
  return { places: places.places, facts, blocks: writer.finish() };
}

/** Gives the passage's length in telling terms. */
function addTerms(lists: Map<string, number[]>, ordinal: number, passage: Passage): number {
  const add = (term: string, count: number) => {
    const list = lists.get(term);
    if (!list) lists.set(term, [ordinal, count]);
    else if (list[list.length - 2] === ordinal) list.push((list.pop() ?? 0) + count);
    else list.push(ordinal, count);
  };
  let length = 0;
  const counting = (count: number) => (term: string, _: number, __: number, isStop: boolean) => {
    add(term, count);
    if (!isStop) length++;
  };
  eachTerm(passage.title, counting(passage.place.kind === 'MESSAGE' ? 1 : TITLE_COUNT));
  eachTerm(passage.text, counting(1));
  eachTerm(passage.speaker ?? '', (term, _, __, isStop) => {
    if (!isStop) add(SPEAKER_MARK + term, 1);
  });
  return length;
}

function traitsOf(text: string): number {
  return (
    (/[?？]/.test(text) ? TRAIT.asks : 0) |
    (/[?？]$/.test(text) ? TRAIT.endsAsking : 0) |
    (TELLS_TIME.test(text) ? TRAIT.tellsTime : 0)
  );
}
