import type { Point } from "@/document/types";
import { clamp } from "@/shared/clamp";

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** A rectangle whose `x` and `y` are its top-left corner. */
export interface Box extends Point, Size {}

export function createCenteredBox(center: Point, { width, height }: Size): Box {
  return { x: center.x - width / 2, y: center.y - height / 2, width, height };
}

/** Returns the bounding box of a circle. */
export function getCircleBox(center: Point, radius: number): Box {
  return createCenteredBox(center, { width: 2 * radius, height: 2 * radius });
}

/**
 * Returns a box of `size` whose nearest side or corner is `gap` from `point` in direction `angle`.
 */
export function createAdjacentBox(point: Point, angle: number, gap: number, size: Size): Box {
  const [x, y] = [Math.cos(angle), Math.sin(angle)];
  const getAlignment = (component: number) => clamp(4 * component, -1, 1) / 2;
  const center = {
    x: point.x + x * gap + getAlignment(x) * size.width,
    y: point.y + y * gap + getAlignment(y) * size.height,
  };
  return createCenteredBox(center, size);
}

export function getCenter(box: Box): Point {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

export function expandBox({ x, y, width, height }: Box, margin: number): Box {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

export function formatViewBox({ x, y, width, height }: Box): string {
  return `${x} ${y} ${width} ${height}`;
}

/** The point of the box that is nearest to `point`. */
export function clampToBox(box: Box, point: Point): Point {
  return {
    x: clamp(point.x, box.x, box.x + box.width),
    y: clamp(point.y, box.y, box.y + box.height),
  };
}

/** Returns the smallest box that contains all the boxes and points in `parts`. */
export function getBoundingBox(parts: readonly (Point & Partial<Size>)[]): Box {
  if (parts.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width = 0, height = 0 } of parts) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}
