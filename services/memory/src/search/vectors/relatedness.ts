/**
 * Models differ in how similar they make unrelated texts, from near 0 to over 0.7. So a query's
 * similarity to these, which bear on nobody's work, is taken as its chance level.
 */
export const UNRELATED_TEXTS = [
  'Lichen grows slowly on granite',
  'Medieval scribes ruled parchment with lead',
  'Neutron stars spin very fast',
  '珊瑚虫分泌石灰质骨骼',
  '青铜鼎铸于商代晚期',
];

/** Of the way from chance to identical. Less than this is no match. */
const MIN_LIFT = 0.15;

export function chanceLevel(query: number[], unrelated: number[][]): number {
  return Math.max(...unrelated.map((vector) => cosine(query, vector)));
}

/** From 0, for what is no nearer than chance makes it, to 1. */
export function relatedness(similarity: number, chance: number): number {
  const lift = (similarity - chance) / (1 - chance);
  return lift >= MIN_LIFT ? lift : 0;
}

function cosine(a: number[], b: number[]): number {
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

function dot(a: number[], b: number[]): number {
  return a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0);
}
