/** A uniform-grid spatial index of placed shapes, with proximity and overlap cost queries. */

import type { Id, Point } from "@/document/types";
import type { Box } from "../geometry/box";
import { type Curve, estimateLength, evaluateCurve } from "../geometry/curve";
import type { Outline } from "../geometry/outline";

/**
 * A box expanded by `radius`. A circle is a zero-size box, and a line is a sequence of circles.
 */
interface Shape extends Box {
  readonly radius: number;
}

type ObstacleKind = "state" | "dot" | "head" | "line" | "text";

interface Obstacle extends Shape {
  readonly kind: ObstacleKind;
  readonly owner: Id;
  /** The last query that counted this obstacle, to avoid counting it once per cell. */
  lastQueryId: number;
}

/**
 * The cost rises linearly from 0 at distance `range` to `proximity` at contact, which adds
 * `overlap`.
 */
interface ProximityCost {
  readonly range: number;
  readonly proximity: number;
  readonly overlap: number;
}

const defineCost = (range: number, proximity: number, overlap: number): ProximityCost => ({
  range,
  proximity,
  overlap,
});

// Costs by query kind and obstacle kind. For scale, two crossing lines cost about 12.
const PROXIMITY_COSTS: Record<
  "line" | "dot" | "text" | "space",
  Record<ObstacleKind, ProximityCost>
> = {
  line: {
    state: defineCost(18, 14, 400),
    dot: defineCost(18, 16, 200),
    head: defineCost(10, 14, 10),
    line: defineCost(9, 6, 0),
    text: defineCost(6, 6, 100),
  },
  dot: {
    state: defineCost(18, 60, 2000),
    dot: defineCost(18, 80, 2000),
    head: defineCost(18, 30, 300),
    line: defineCost(12, 12, 200),
    text: defineCost(10, 10, 1000),
  },
  text: {
    state: defineCost(8, 8, 2000),
    dot: defineCost(16, 24, 2000),
    head: defineCost(4, 4, 600),
    line: defineCost(12, 2.5, 300),
    text: defineCost(10, 14, 2000),
  },
  space: {
    state: defineCost(18, 10, 0),
    dot: defineCost(18, 12, 0),
    head: defineCost(18, 8, 0),
    line: defineCost(12, 1.2, 0),
    text: defineCost(18, 8, 0),
  },
};
const MAX_RANGE = 18;
const MAX_LINE_RANGE = 12;

const CELL_SIZE = 48;
const OBSTACLE_SAMPLE_SPACING = 8;
const QUERY_SAMPLE_SPACING = 10;
/** The maximum number of sample points per curve. */
const MAX_SAMPLES = 300;

interface Cell {
  readonly key: number;
  readonly obstacles: Obstacle[];
  /** An order-independent hash of `obstacles`. */
  digest: number;
}

/** The keys of the cells that a set of queries read, and a hash of their contents. */
export interface QueryFootprint {
  readonly keys: readonly number[];
  readonly digest: number;
}

export class SpatialIndex {
  /** The total number of obstacle comparisons in all queries. */
  comparisonCount = 0;
  private readonly cells = new Map<number, Cell>();
  private visitedCells: Set<Cell> | undefined;
  private queryCount = 0;

  addOutline(kind: ObstacleKind, owner: Id, outline: Outline): void {
    this.addObstacle(kind, owner, toShape(outline));
  }

  addText(owner: Id, { x, y, width, height }: Box): void {
    this.addObstacle("text", owner, { x, y, width, height, radius: 0 });
  }

  addLine(owner: Id, curve: Curve): void {
    const count = getSampleCount(curve, OBSTACLE_SAMPLE_SPACING);
    for (let index = 0; index <= count; index++) {
      this.addObstacle("line", owner, createDisc(evaluateCurve(curve, index / count), 2.5));
    }
  }

  addArrow(owner: Id, curve: Curve): void {
    this.addLine(owner, curve);
    this.addObstacle(
      "head",
      owner,
      createDisc(evaluateCurve(curve, 1 - 9 / Math.max(estimateLength(curve), 9)), 7),
    );
  }

  /** Returns early at `limit`. Obstacles of `ownerIds` incur only their overlap cost. */
  getLineCost(curve: Curve, ownerIds: readonly Id[], limit: number): number {
    const count = getSampleCount(curve, QUERY_SAMPLE_SPACING);
    let total = 0;
    for (let index = 0; index < count && total < limit; index++) {
      total += this.getShapeCost(
        createDisc(evaluateCurve(curve, (index + 0.5) / count), 0),
        PROXIMITY_COSTS.line,
        ownerIds,
      );
    }
    return total;
  }

  getDotCost(dot: Outline): number {
    return this.getShapeCost(toShape(dot), PROXIMITY_COSTS.dot, []);
  }

  getTextCost({ x, y, width, height }: Box, ownerIds: readonly Id[]): number {
    return this.getShapeCost({ x, y, width, height, radius: 0 }, PROXIMITY_COSTS.text, ownerIds);
  }

  /** Returns whether a line that `owner` does not own passes within `distance` of `box`. */
  hasOtherLineWithin(box: Box, distance: number, owner: Id): boolean {
    const shape = { ...box, radius: 0 };
    let isFound = false;
    this.forEachCell(box, Math.max(distance - MAX_LINE_RANGE, 0), (cell) => {
      this.visitedCells?.add(cell);
      this.comparisonCount += cell.obstacles.length;
      isFound ||= cell.obstacles.some(
        (obstacle) =>
          obstacle.kind === "line" &&
          obstacle.owner !== owner &&
          measureGap(shape, obstacle) < distance,
      );
    });
    return isFound;
  }

  /** Returns the cost of obstacles within `radius` of `position`, an area reserved for labels. */
  getClutterCost(position: Point, radius: number, ownerIds: readonly Id[]): number {
    return this.getShapeCost(createDisc(position, radius), PROXIMITY_COSTS.space, ownerIds);
  }

  /** Calls `runQueries` and records the cells that it reads. */
  recordFootprint<T>(runQueries: () => T): [T, QueryFootprint] {
    this.visitedCells = new Set();
    const result = runQueries();
    const keys = [...this.visitedCells].map((cell) => cell.key);
    this.visitedCells = undefined;
    return [result, { keys, digest: this.computeDigest(keys) }];
  }

  /**
   * Returns whether the cells of a footprint from a previous index have the same contents here.
   */
  matchesFootprint({ keys, digest }: QueryFootprint): boolean {
    return this.computeDigest(keys) === digest;
  }

  private computeDigest(keys: readonly number[]): number {
    return keys.reduce((sum, key) => (sum + (this.cells.get(key)?.digest ?? 0)) | 0, 0);
  }

  /** Inserts the obstacle into every cell within its cost range. */
  private addObstacle(kind: ObstacleKind, owner: Id, { x, y, width, height, radius }: Shape): void {
    const obstacle = { x, y, width, height, radius, kind, owner, lastQueryId: 0 };
    const margin = radius + (kind === "line" ? MAX_LINE_RANGE : MAX_RANGE);
    const digest = Math.imul(x * 61 + width, 0x9e3779b1) ^ Math.imul(y * 59 + height, 0x85ebca6b);
    this.forEachCell(obstacle, margin, (cell) => {
      cell.obstacles.push(obstacle);
      cell.digest = (cell.digest + digest + 1) | 0;
    });
  }

  private getShapeCost(
    shape: Shape,
    costs: Record<ObstacleKind, ProximityCost>,
    ownerIds: readonly Id[],
  ): number {
    const queryId = ++this.queryCount;
    let total = 0;
    this.forEachCell(shape, shape.radius, (cell) => {
      this.visitedCells?.add(cell);
      this.comparisonCount += cell.obstacles.length;
      for (const obstacle of cell.obstacles) {
        if (obstacle.lastQueryId === queryId) continue;
        obstacle.lastQueryId = queryId;
        const gap = measureGap(shape, obstacle);
        if (gap >= MAX_RANGE) continue;
        const { range, proximity, overlap } = costs[obstacle.kind];
        if (gap <= 0) total += overlap;
        if (gap < range && !ownerIds.includes(obstacle.owner)) {
          total += proximity * (1 - Math.max(gap, 0) / range);
        }
      }
    });
    return total;
  }

  private forEachCell(box: Box, margin: number, visitCell: (cell: Cell) => void): void {
    const left = Math.floor((box.x - margin) / CELL_SIZE);
    const top = Math.floor((box.y - margin) / CELL_SIZE);
    const columns = Math.floor((box.x + box.width + margin) / CELL_SIZE) - left;
    const rows = Math.floor((box.y + box.height + margin) / CELL_SIZE) - top;
    for (let column = 0; column <= columns; column++) {
      for (let row = 0; row <= rows; row++) {
        // Keys wrap around to stay small integers. Collisions between distant cells cost only time.
        const key = (((left + column) & 0x7fff) << 15) | ((top + row) & 0x7fff);
        let cell = this.cells.get(key);
        if (!cell) {
          cell = { key, obstacles: [], digest: 0 };
          this.cells.set(key, cell);
        }
        visitCell(cell);
      }
    }
  }
}

function createDisc({ x, y }: Point, radius: number): Shape {
  return { x, y, width: 0, height: 0, radius };
}

function toShape({ position, radius, cornerRadius }: Outline): Shape {
  const halfSide = radius - cornerRadius;
  return {
    x: position.x - halfSide,
    y: position.y - halfSide,
    width: 2 * halfSide,
    height: 2 * halfSide,
    radius: cornerRadius,
  };
}

function getSampleCount(curve: Curve, spacing: number): number {
  return Math.min(Math.ceil(estimateLength(curve) / spacing) || 1, MAX_SAMPLES);
}

function measureGap(a: Shape, b: Shape): number {
  const x = Math.max(a.x - b.x - b.width, b.x - a.x - a.width, 0);
  const y = Math.max(a.y - b.y - b.height, b.y - a.y - a.height, 0);
  return Math.sqrt(x * x + y * y) - a.radius - b.radius;
}
