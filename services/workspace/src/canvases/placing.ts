import { AppError } from '#libs/contracts';
import { boundsOf, groupsOf, holds, type Shape } from './geometry.ts';
import { chainOf, freePlace, GAP, layOut, shifted, type Tie } from './layout.ts';

const BESIDE = 3 * GAP;

export type Placing = {
  /** New nodes, whose coordinates mean nothing yet. */
  unplaced: Set<string>;
  /** Nodes that have a place, and are to be laid out again. */
  chosen: Set<string>;
  /** The group that a node is to be in, or null for none. */
  joins: Map<string, string | null>;
};

/** New places for the nodes that need one, and for the groups that they are in. The rest stay. */
export async function place(all: Shape[], ties: Tie[], asked: Placing): Promise<Shape[]> {
  const { unplaced, chosen } = asked;
  const groups = groupsOf(all.filter(({ id }) => !unplaced.has(id)));
  const joins = [...asked.joins].filter(([id, group]) => (groups.get(id) ?? null) !== group);
  for (const [id, group] of joins) {
    if (group && chainOf(group, groups).includes(id)) {
      throw new AppError('INVALID', 'A group cannot be inside itself.');
    }
    if (group) groups.set(id, group);
    else groups.delete(id);
  }
  const roots = new Set([...unplaced, ...chosen, ...joins.flatMap(([id]) => chainOf(id, groups))]);
  const isMoving = ({ id }: Shape) => chainOf(id, groups).some((each) => roots.has(each));
  const moving = all.filter(isMoving);
  const staying = all.filter((shape) => !isMoving(shape));
  const laidOut = await layOut(moving, ties, groups);

  const old = moving.filter(({ id }) => !unplaced.has(id));
  const was = boundsOf(old);
  const corner = old.length > 0 ? was : cornerForNew(staying, ties, unplaced);
  const isHome = (shape: Shape) => chosen.size > 0 && shape.type === 'GROUP' && holds(shape, was);
  const taken = staying.filter((shape) => !isHome(shape));
  const { x, y } = freePlace({ ...boundsOf(laidOut), x: corner.x, y: corner.y }, taken);
  return shifted(laidOut, x, y);
}

/** Beside a node that they are connected to, or else below everything. */
function cornerForNew(staying: Shape[], ties: Tie[], fresh: Set<string>) {
  const touching = ties.filter(({ fromId, toId }) => fresh.has(fromId) || fresh.has(toId));
  const ends = new Set(touching.flatMap(({ fromId, toId }) => [fromId, toId]));
  const anchor = staying.find(({ id }) => ends.has(id));
  if (anchor) return { x: anchor.x + anchor.width + BESIDE, y: anchor.y };
  const { x, y, height } = boundsOf(staying);
  return { x, y: staying.length > 0 ? y + height + BESIDE : 0 };
}
