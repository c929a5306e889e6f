import { stemsAhead } from './english.ts';
import { type Period, periodIn } from './period.ts';
import { type Piece, piecesOf, wordOf } from './terms.ts';

const MAX_CLAUSES = 64;
const MIN_PREFIX = { typing: 2, whole: 4 };
/** Of a pair of characters that lies across two words. */
const ACROSS_WEIGHT = { words: 0.8, stopWord: 0.3 };

const CHINESE_STOP_WORDS = new Set(
  `的 了 是 在 和 与 及 或 有 吗 呢 吧 啊 被 把 为 于 对 从 都 也 还 又 就 这 那 个 些 哪 谁 几 什么 怎么
  怎样 怎么样 如何 为什么 为何 哪些 哪个 哪里 哪儿 哪一 哪种 多少 是否 何时 时候 请问 我 你 他 她 它 我的
  你的 我们 你们 他们`.split(/\s+/),
);

/** One word of a query, and the terms that count as it. */
export type Clause = {
  term: string;
  weight: number;
  /** Terms that start with one of these count for less than the term itself. */
  prefixes: string[];
  /** So do these. */
  kin: string[];
  /** It only adds to a score: a passage that has nothing else is no hit. */
  minor: boolean;
};

export type Query = { clauses: Clause[]; period: Period | null };

type Candidate = Clause & { isStop: boolean };

let segmenter: Intl.Segmenter | undefined;

/** There are no operators: every query is text. */
export function parseQuery(text: string): Query {
  const all = piecesOf(text).flatMap((piece) =>
    piece.dense ? denseClauses(piece.text) : wordClause(piece, text),
  );
  const telling = all.filter((clause) => !clause.isStop);
  const chosen = telling.length > 0 ? telling : all.map((clause) => ({ ...clause, minor: false }));
  const byTerm = new Map<string, Clause>();
  for (const clause of chosen) {
    if (clause.weight >= (byTerm.get(clause.term)?.weight ?? 0)) byTerm.set(clause.term, clause);
  }
  return { clauses: [...byTerm.values()].slice(0, MAX_CLAUSES), period: periodIn(text) };
}

/** Whether a term of a text counts as a word of the query. */
export function isAskedFor({ clauses }: Query, term: string): boolean {
  return clauses.some((clause) => clause.term === term || isKin(clause, term));
}

export function isKin({ prefixes, kin }: Clause, term: string): boolean {
  return kin.includes(term) || prefixes.some((prefix) => term.startsWith(prefix));
}

function wordClause({ text, start }: Piece, query: string): Candidate[] {
  const { plain, term, isStop } = wordOf(text);
  if (!term) return [];
  const isTyping = start + text.length === query.length && plain.length >= MIN_PREFIX.typing;
  const stems = term.length >= MIN_PREFIX.whole && !/\d/.test(term) ? [term] : [];
  const prefixes = [...new Set(isTyping ? [...stems, plain] : stems)];
  return [
    { term, weight: 1, prefixes, kin: isTyping ? stemsAhead(plain) : [], minor: false, isStop },
  ];
}

function denseClauses(run: string): Candidate[] {
  segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
  const words = Array.from(segmenter.segment(run), ({ segment }) => ({
    characters: Array.from(segment),
    isStop: CHINESE_STOP_WORDS.has(segment),
  }));
  const plain = { weight: 1, prefixes: [], kin: [], minor: false };
  return words.flatMap(({ characters, isStop }, at) => {
    const [before, after] = [words[at - 1], words[at + 1]];
    const clauses: Candidate[] = characters
      .slice(1)
      .map((character, index) => ({ ...plain, term: characters[index] + character, isStop }));
    const [first = ''] = characters;
    // The dictionary cuts names that it lacks into single characters.
    const minor = before?.isStop === false || after?.isStop === false;
    if (characters.length === 1) clauses.push({ ...plain, term: first, minor, isStop });
    if (before) {
      const nearStop = isStop || before.isStop;
      clauses.push({
        ...plain,
        term: before.characters.at(-1) + first,
        weight: nearStop ? ACROSS_WEIGHT.stopWord : ACROSS_WEIGHT.words,
        minor: nearStop && characters.length + before.characters.length > 2,
        isStop: isStop && before.isStop,
      });
    }
    return clauses;
  });
}
