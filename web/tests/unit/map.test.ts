import { describe, expect, test } from "vitest";
import { colour } from "../../src/cluster/colouring";
import { between, centredOn, panned, WHOLE_MAP, zoomed } from "../../src/map/flat/camera";
import { Frame } from "../../src/map/flat/frame";
import { cardTitle } from "../../src/map/flat/paint";
import { centre, layOut, place, type Rect, within } from "../../src/map/layout";
import type { Move, Overlay } from "../../src/map/overlay";
import { fitted, wrapped } from "../../src/map/painter";
import { Contents, presence, Scene } from "../../src/map/scene";
import { clusterOf, dice } from "./fixture";

const area = ({ w, h }: Rect) => w * h;
const WEB = "shop/Deployment/web";

function expectTiled(rects: Rect[]): void {
  const shared = (a0: number, a1: number, b0: number, b1: number) => Math.max(Math.min(a1, b1) - Math.max(a0, b0), 0);
  const overlap = (a: Rect, b: Rect) => shared(a.x, a.x + a.w, b.x, b.x + b.w) * shared(a.y, a.y + a.h, b.y, b.y + b.h);
  const isInside = (rect: Rect) => Math.abs(overlap(rect, { x: 0, y: 0, w: 1, h: 1 }) - area(rect)) < 1e-9;
  expect(rects.filter((a, i) => !isInside(a) || rects.slice(0, i).some((b) => overlap(a, b) > 1e-9))).toEqual([]);
}

function overlayOf(moves: Move[]): Overlay {
  return { moves, notes: new Map(), added: [], workloads: new Set(), seconds: 30, failing: [], key: {} };
}

describe.each([1, 2, 3, 4, 5, 6, 7, 8])("random cluster %i", (seed) => {
  const roll = dice(seed * 7919);
  const zones = roll(9);
  const cluster = clusterOf(
    Array.from({ length: seed > 5 ? 60 * zones : roll(40) }, (_, i) => ({
      name: `n${i}`,
      cpu: 8000 * roll(4),
      zone: `z${roll(zones)}`,
      pods: Array.from({ length: roll(12) - 1 }, () => [WEB, 100 + roll(600)]),
    })),
  );
  const layout = layOut(cluster, "cpu", "zone", roll(30) / 10 + 0.4, []);
  const contents = new Contents(cluster, layout, null);

  test("nodes tile the map, with areas in proportion to allocatable", () => {
    const placed = layout.groups.flatMap((group) =>
      group.cards.map((card) => ({ card, rect: within(group.unit, card.unit) })),
    );
    expectTiled(placed.map(({ rect }) => rect));
    for (const { card, rect } of placed) expect(area(rect)).toBeCloseTo(card.capacity / cluster.allocatable[0], 9);
  });

  test("pods cover their share of their node, and no more", () => {
    for (const card of layout.cards) {
      const { tiles } = contents.filling(card);
      expect(tiles).toHaveLength(card.node.pods.length);
      expectTiled(tiles.map((tile) => tile.unit));
      for (const tile of tiles) expect(area(tile.unit)).toBeCloseTo(tile.request / card.capacity, 9);
    }
  });

  test("pointing at where a pod is drawn finds that pod", () => {
    const scene = new Scene(contents, colour(cluster, "namespace"), { matches: null, workload: null });
    const frame = new Frame(scene, place(layout, 900, 600), centredOn({ x: 0.3, y: 0.6, w: 0, h: 0 }, 40), 900, 600);
    for (const card of layout.cards) {
      for (const tile of contents.filling(card).tiles) {
        expect(frame.targetAt(...centre(within(frame.box(card).body, tile.unit)), 0)?.tile).toBe(tile);
      }
    }
  });

  test("added nodes leave the real ones in their order", () => {
    const added = [{ name: "new", allocatable: { cpu: 8000 }, caption: "" }];
    const [without, withAdded] = [[], added].map((nodes) => layOut(cluster, "cpu", "zone", 1.5, nodes));
    expect(withAdded.cards.slice(0, -1).map((card) => [card.name, card.unit])).toEqual(
      without.cards.map((card) => [card.name, card.unit]),
    );
    expectTiled(withAdded.groups.map((group) => group.unit));
  });
});

describe("a move", () => {
  const cluster = clusterOf([
    { name: "a", cpu: 1000, pods: [[WEB, 400]] },
    { name: "b", cpu: 1000, pods: [[WEB, 800]] },
  ]);
  const layout = layOut(cluster, "cpu", "none", 1, []);
  const tilesOn = (name: string, moves: Move[]) =>
    new Contents(cluster, layout, overlayOf(moves)).filling(layout.byName.get(name)).tiles;
  const move: Move = {
    pod: "shop/web-0",
    workload: WEB,
    outcome: "moves",
    from: "a",
    to: "b",
    leavesAt: 10,
    readyAt: 20,
  };

  test("leaves, starts and turns Ready at its times", () => {
    const [[old], [, arriving]] = [tilesOn("a", [move]), tilesOn("b", [move])];
    expect([5, 15, 25].map((time) => presence(old, time))).toEqual(["present", "left", "left"]);
    expect([5, 15, 25].map((time) => presence(arriving, time))).toEqual(["absent", "starting", "present"]);
    expect(arriving.request).toBe(400);
  });

  test("takes the room of the pod that it preempts", () => {
    const victim: Move = { pod: "shop/web-1", workload: WEB, outcome: "preempted", from: "b" };
    expect(tilesOn("b", [move, victim]).map((tile) => area(tile.unit))).toEqual([expect.closeTo(0.4)]);
  });
});

test("a node without the resource is counted, not drawn", () => {
  const layout = layOut(
    clusterOf([
      { name: "a", cpu: 1000 },
      { name: "b", cpu: 0 },
    ]),
    "cpu",
    "zone",
    1,
    [],
  );
  expect([layout.cards.map((card) => card.name), layout.omitted, layout.groups[0].name]).toEqual([["a"], 1, "No zone"]);
});

test("the camera zooms about the pointer, and never leaves the map", () => {
  const near = zoomed(WHOLE_MAP, 4, 0.25, 0.5, 100);
  expect([near.left + 0.25 / near.zoom, near.top + 0.5 / near.zoom]).toEqual([0.25, 0.5]);
  expect(panned(near, 99, -99)).toEqual({ zoom: 4, left: 0, top: 0.75 });
  expect(zoomed(near, 0.01, 0.9, 0.9, 100)).toEqual(WHOLE_MAP);
  expect([between(WHOLE_MAP, near, 0), between(WHOLE_MAP, near, 1)]).toEqual([WHOLE_MAP, near]);
});

test("labels are shortened at the end that matters less, or broken at hyphens", () => {
  expect(fitted("gke-prod-pool-abc123-x7z9", 10, 60, "end")).toMatch(/^….*-x7z9$/);
  expect(fitted("recommender", 10, 20)).toBe("");
  expect(wrapped("search-indexer", 10, 45, 2)).toEqual(["search-", "indexer"]);
  expect(wrapped("search-indexer", 10, 45, 1)).toEqual(["search…"]);
});

test("a narrow card keeps the end of its name, and gives up what is beside it", () => {
  const titles = [43, 70, 140].map((width) => cardTitle("ip-10-0-1-17", width, 30));
  expect(titles.map(({ text, leavesRoom }) => [text, leavesRoom])).toEqual([
    ["…-1-17", false],
    ["…-1-17", true],
    ["ip-10-0-1-17", true],
  ]);
});
