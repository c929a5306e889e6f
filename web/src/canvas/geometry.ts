import { getNodesBounds, Position, type Rect, type XYPosition } from '@xyflow/react';
import type { CanvasSide } from '../generated/graphql.ts';

export const SIDES = {
  top: Position.Top,
  right: Position.Right,
  bottom: Position.Bottom,
  left: Position.Left,
};
export const sideNames: CanvasSide[] = ['top', 'right', 'bottom', 'left'];

export function boundsOf(boxes: Rect[]): Rect {
  return getNodesBounds(
    boxes.map(({ x, y, width, height }) => ({
      id: '',
      data: {},
      position: { x, y },
      width,
      height,
    })),
  );
}

export function centreOf({ x, y, width, height }: Rect): XYPosition {
  return { x: x + width / 2, y: y + height / 2 };
}

export function liesWithin(inner: Rect, { x, y, width, height }: Rect): boolean {
  const isInside = inner.x >= x && inner.y >= y;
  return isInside && inner.x + inner.width <= x + width && inner.y + inner.height <= y + height;
}

/** The side of a box that looks towards another. Layouts run left to right, so those sides come first. */
export function sideFacing(box: Rect, other: Rect): CanvasSide {
  if (other.x >= box.x + box.width) return 'right';
  if (other.x + other.width <= box.x) return 'left';
  return other.y > box.y ? 'bottom' : 'top';
}

/** A preset's number or `#rrggbb`, as a CSS colour. */
export function cssColor(color: string | null): string | undefined {
  return color?.startsWith('#') === false ? `var(--color-mark-${color})` : (color ?? undefined);
}
