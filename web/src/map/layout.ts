/** Where each node goes: a treemap of groups, each a treemap of nodes. */

import { type HierarchyRectangularNode, treemapSquarify } from "d3-hierarchy";
import type { Cluster, Node } from "../cluster/cluster";
import { clamp, groupBy, naturally, sum } from "../cluster/collections";
import { grouper } from "../cluster/grouping";
import type { AddedNode } from "./overlay";

export interface Rect {
  x: number;
  y: number;
  w: number;
  h: number;
}

export interface Card {
  name: string;
  /** Null for a hypothetical node. */
  node: Node | null;
  caption: string;
  capacity: number;
  /** Within its group, from 0 to 1. */
  unit: Rect;
  /** Its width over its height, at the aspect that it was laid out for. */
  aspect: number;
  /** Its position in `Layout.cards`. */
  index: number;
}

export interface Group {
  name: string;
  hypothetical: boolean;
  cards: Card[];
  capacity: number;
  requested: number;
  /** Within the map, from 0 to 1. */
  unit: Rect;
}

export interface Layout {
  resource: string;
  resourceIndex: number;
  groups: Group[];
  cards: Card[];
  byName: Map<string, Card>;
  /** The nodes that have none of the resource, and so no area. */
  omitted: number;
}

const WHOLE: Rect = { x: 0, y: 0, w: 1, h: 1 };
const squarish = treemapSquarify.ratio(1.15);

/** Divides a unit square in proportion to the values, into parts that look square when it is `aspect` times as wide. */
export function divide(values: number[], aspect: number): Rect[] {
  const children = values.map((value) => ({ value, x0: 0, y0: 0, x1: 0, y1: 0 }));
  const parent = { children, value: sum(values, (value) => value) };
  squarish(parent as unknown as HierarchyRectangularNode<unknown>, 0, 0, aspect, 1);
  return children.map(({ x0, y0, x1, y1 }) => ({ x: x0 / aspect, y: y0, w: (x1 - x0) / aspect, h: y1 - y0 }));
}

/** Past this many nodes in a group, a squarified treemap is a spiral that hurts the eye. */
const MAX_SQUARIFIED = 40;

/** Like `divide`, but in rows, which can be read in order. The values come greatest first. */
function divideInRows(values: number[], aspect: number): Rect[] {
  const total = sum(values, (value) => value);
  const rects: Rect[] = [];
  let row: number[] = [];
  let [y, h] = [0, 0];
  values.forEach((value, i) => {
    row.push(value);
    h += value / total;
    const square = Math.sqrt((h * aspect) / row.length);
    // What is left joins this row, rather than make a sliver.
    if (i < values.length - 1 && (h < square * 0.94 || 1 - y - h < square / 2)) return;
    let x = 0;
    for (const member of row) {
      const w = member / total / h;
      rects.push({ x, y, w, h });
      x += w;
    }
    [row, y, h] = [[], y + h, 0];
  });
  return rects;
}

/** A few groups of like size read best as columns, in the order of their names. */
function divideGroups(values: number[], aspect: number): Rect[] {
  const total = sum(values, (value) => value);
  if (values.some((value) => (value / total) * aspect < 0.28)) return divide(values, aspect);
  let x = 0;
  return values.map((value) => {
    const column = { x, y: 0, w: value / total, h: 1 };
    x += column.w;
    return column;
  });
}

export function within(outer: Rect, unit: Rect): Rect {
  return { x: outer.x + unit.x * outer.w, y: outer.y + unit.y * outer.h, w: unit.w * outer.w, h: unit.h * outer.h };
}

export function inset({ x, y, w, h }: Rect, by: number, top = by): Rect {
  return { x: x + by, y: y + top, w: Math.max(w - 2 * by, 0), h: Math.max(h - by - top, 0) };
}

export function contains(rect: Rect, x: number, y: number): boolean {
  return x >= rect.x && x < rect.x + rect.w && y >= rect.y && y < rect.y + rect.h;
}

export function centre(rect: Rect): [number, number] {
  return [rect.x + rect.w / 2, rect.y + rect.h / 2];
}

function fill(group: Group, aspect: number): void {
  group.cards.sort((a, b) => b.capacity - a.capacity || naturally(a.name, b.name));
  const units = (group.cards.length > MAX_SQUARIFIED ? divideInRows : divide)(
    group.cards.map((card) => card.capacity),
    aspect,
  );
  group.cards.forEach((card, i) => {
    card.unit = units[i] ?? WHOLE;
    card.aspect = (aspect * card.unit.w) / card.unit.h;
  });
}

export function layOut(
  cluster: Cluster,
  resource: string,
  grouping: string,
  aspect: number,
  added: AddedNode[],
): Layout {
  const resourceIndex = cluster.resources.indexOf(resource);
  const card = (name: string, node: Node | null, caption: string, capacity = 0): Card => {
    return { name, node, caption, capacity, unit: WHOLE, aspect: 1, index: 0 };
  };
  const group = (name: string, hypothetical: boolean, cards: Card[]): Group => ({
    name,
    hypothetical,
    cards,
    capacity: sum(cards, (it) => it.capacity),
    requested: sum(cards, (it) => it.node?.requested[resourceIndex] ?? 0),
    unit: WHOLE,
  });
  const shown = cluster.nodes.filter((node) => node.allocatable[resourceIndex]);
  const groups = [...groupBy(shown, grouper(grouping))].map(([name, nodes]) => {
    const cards = nodes.map((node) => card(node.name, node, node.instanceType ?? "", node.allocatable[resourceIndex]));
    return group(name, false, cards);
  });
  groups.sort((a, b) => naturally(a.name, b.name));
  const total = sum(groups, (it) => it.capacity);
  if (groups.some((it) => (it.capacity / total) * aspect < 0.28)) groups.sort((a, b) => b.capacity - a.capacity);
  const units = divideGroups(
    groups.map((it) => it.capacity),
    aspect,
  );
  groups.forEach((it, i) => {
    it.unit = units[i] ?? WHOLE;
    fill(it, (aspect * it.unit.w) / it.unit.h);
  });

  const ghosts = added.map((node) => card(node.name, null, node.caption, node.allocatable[resource]));
  const extra = group(
    "Hypothetical",
    true,
    ghosts.filter((it) => it.capacity),
  );
  if (extra.cards.length > 0) {
    // A column of its own at the edge, so that the real nodes keep their places.
    const share = extra.capacity / (total + extra.capacity);
    const width = total ? clamp(share, 0.17, 0.9) : 1;
    // Where the column is wider than its share it is shorter, which keeps areas true; but never too short to see.
    const height = total ? clamp((extra.capacity / total) * ((1 - width) / width), 0.12, 1) : 1;
    for (const it of groups) it.unit = within({ ...WHOLE, w: 1 - width }, it.unit);
    extra.unit = { x: 1 - width, y: 0, w: width, h: height };
    fill(extra, (aspect * width) / height);
    groups.push(extra);
  }
  const cards = groups.flatMap((it) => it.cards);
  cards.forEach((it, index) => {
    it.index = index;
  });
  const byName = new Map(cards.map((it) => [it.name, it]));
  return { resource, resourceIndex, groups, cards, byName, omitted: cluster.nodes.length - shown.length };
}

/** A layout in pixels, with room for the names of the groups. */
export interface Placement {
  groups: { group: Group; heading: Rect | null }[];
  /** By the index of the card. */
  cards: Rect[];
}

const MARGIN = 6;
const HEADING = 30;

export function place(layout: Layout, width: number, height: number): Placement {
  const page = inset({ x: 0, y: 0, w: width, h: height }, MARGIN, 2);
  const cards: Rect[] = [];
  const groups = layout.groups.map((group) => {
    const outer = within(page, group.unit);
    const gap = Math.min(6, outer.w / 16, outer.h / 16);
    const top = group.name && outer.h > 2 * HEADING && outer.w > 48 ? HEADING : gap;
    const inner = inset(outer, gap, top);
    for (const card of group.cards) cards.push(within(inner, card.unit));
    return { group, heading: top === HEADING ? { x: inner.x, y: outer.y, w: inner.w, h: top } : null };
  });
  return { groups, cards };
}

/** The card that an arrow key leads to: the nearest ahead, preferring those in line. */
export function neighbour(rects: Rect[], from: number, dx: number, dy: number): number {
  const origin = rects[from];
  if (!origin) return 0;
  const [x, y] = centre(origin);
  let best = { index: from, cost: Number.POSITIVE_INFINITY };
  rects.forEach((rect, index) => {
    const [cx, cy] = centre(rect);
    const ahead = (cx - x) * dx + (cy - y) * dy;
    const cost = ahead + 2 * Math.abs((cx - x) * dy + (cy - y) * dx);
    if (ahead > (dx ? origin.w : origin.h) / 2 && cost < best.cost) best = { index, cost };
  });
  return best.index;
}
