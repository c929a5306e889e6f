export type Size = { width: number; height: number };
export type Box = Size & { x: number; y: number };
export type Shape = Box & { id: string; type: string };

const STICKY_WIDTH = 220;
const LETTERS_A_LINE = 26;
const LINE_HEIGHT = 22;
const STICKY_MARGIN = 42;
const MAX_STICKY_HEIGHT = 600;

const area = ({ width, height }: Size) => width * height;

export function holds(outer: Box, inner: Box): boolean {
  return (
    area(outer) > area(inner) &&
    inner.x >= outer.x &&
    inner.y >= outer.y &&
    inner.x + inner.width <= outer.x + outer.width &&
    inner.y + inner.height <= outer.y + outer.height
  );
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function boundsOf(boxes: Box[]): Box {
  if (boxes.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const width = Math.max(...boxes.map((box) => box.x + box.width)) - x;
  return { x, y, width, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}

/** As in JSON Canvas, a node belongs to the smallest group that it lies within. By id. */
export function groupsOf(shapes: Shape[]): Map<string, string> {
  const groups = shapes
    .filter(({ type }) => type === 'GROUP')
    .toSorted((a, b) => area(a) - area(b));
  return new Map(
    shapes.flatMap((shape): [string, string][] => {
      const group = groups.find((each) => holds(each, shape));
      return group ? [[shape.id, group.id]] : [];
    }),
  );
}

/** About the room that a text needs. Scripts from CJK upwards are twice as wide. */
export function sizeFor(text: string): Size {
  const lines = text
    .replaceAll(/[\u2E80-\uD7FF]/g, '..')
    .split('\n')
    .reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / LETTERS_A_LINE)), 0);
  const height = Math.min(STICKY_MARGIN + Math.max(lines, 2) * LINE_HEIGHT, MAX_STICKY_HEIGHT);
  return { width: STICKY_WIDTH, height };
}
