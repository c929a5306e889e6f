import { generateNKeysBetween } from 'fractional-indexing';

const MAX_KEY_LENGTH = 16;
/** Keys this short leave room for about fifty more inserts at one spot. */
const ROOMY_KEY_LENGTH = 8;

type Placed = { position: string };
export type Placement<Item> = {
  positions: string[];
  /** Neighbours that take a new position to make room. Their order stays as it was. */
  shifted: { item: Item; patch: Placed; incidental: true }[];
};

function keysBetween(lower: Placed | undefined, upper: Placed | undefined, count: number) {
  if (lower && upper && lower.position >= upper.position) return [];
  return generateNKeysBetween(lower?.position ?? null, upper?.position ?? null, count);
}

/** Undefined when the two are tied, or so close that a key would be long. */
export function positionsBetween(
  lower: Placed | undefined,
  upper: Placed | undefined,
  count: number,
) {
  const keys = keysBetween(lower, upper, count);
  return keys.length > 0 && keys.every((key) => key.length <= MAX_KEY_LENGTH) ? keys : undefined;
}

/** Finds positions before `siblings[index]`, spreading out ever more neighbours until there is room. */
export function placeAt<Item extends Placed>(
  siblings: Item[],
  index: number,
  count = 1,
): Placement<Item> {
  const between = positionsBetween(siblings[index - 1], siblings[index], count);
  if (between) return { positions: between, shifted: [] };
  for (let reach = 1; ; reach *= 2) {
    const from = Math.max(index - reach, 0);
    const near = siblings.slice(from, index + reach);
    const keys = keysBetween(siblings[from - 1], siblings[index + reach], near.length + count);
    if (keys.length === 0 || keys.some((key) => key.length > ROOMY_KEY_LENGTH)) continue;
    const positions = keys.splice(index - from, count);
    const shifted = near.map((item, at) => ({
      item,
      patch: { position: keys[at] ?? item.position },
      incidental: true as const,
    }));
    return { positions, shifted };
  }
}
