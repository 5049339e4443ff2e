/** Where things are on the screen. Drawing and pointing both ask here, so they agree. */

import { clamp } from "../../cluster/collections";
import { type Card, contains, inset, type Placement, type Rect, within } from "../layout";
import { presence, type Scene, type Target } from "../scene";
import type { Camera } from "./camera";

/** How much of a node is drawn: bands of colour, each pod, or its name too. */
export type Detail = "bands" | "pods" | "named";

export interface Box {
  card: Card;
  outer: Rect;
  /** What the pods fill. */
  body: Rect;
  detail: Detail;
  radius: number;
}

export const HEADER = 26;

/** Each pod is drawn once there are about this many pixels for it, which bounds the work of a frame. */
const PIXELS_PER_POD = 150;

export class Frame {
  constructor(
    readonly scene: Scene,
    readonly placement: Placement,
    readonly camera: Camera,
    readonly width: number,
    readonly height: number,
  ) {}

  onScreen({ x, y, w, h }: Rect): Rect {
    const { zoom, left, top } = this.camera;
    return { x: (x - left * this.width) * zoom, y: (y - top * this.height) * zoom, w: w * zoom, h: h * zoom };
  }

  isVisible({ x, y, w, h }: Rect): boolean {
    return x < this.width && y < this.height && x + w > 0 && y + h > 0;
  }

  box(card: Card): Box {
    const slot = this.onScreen(this.placement.cards[card.index] ?? card.unit);
    const side = Math.min(slot.w, slot.h);
    const outer = inset(slot, side < 3 ? 0 : clamp(side / 20, 0.5, 3.5));
    if (slot.w >= 54 && slot.h >= (slot.w > 110 ? 48 : slot.w >= 64 ? 58 : 90))
      return { card, outer, body: inset(outer, 5, HEADER), detail: "named", radius: 8 };
    if (side >= 24 && slot.w * slot.h >= Math.max(card.node?.pods.length ?? 0, 12) * PIXELS_PER_POD) {
      return { card, outer, body: inset(outer, 3), detail: "pods", radius: 5 };
    }
    return { card, outer, body: outer, detail: "bands", radius: 0 };
  }

  boxNamed(name: string | null | undefined): Box | undefined {
    const card = this.scene.layout.byName.get(name ?? "");
    return card && this.box(card);
  }

  visibleBoxes(): Box[] {
    const boxes: Box[] = [];
    for (const card of this.scene.layout.cards) {
      const rect = this.placement.cards[card.index];
      if (rect && this.isVisible(this.onScreen(rect))) boxes.push(this.box(card));
    }
    return boxes;
  }

  targetAt(x: number, y: number, time: number): Target | null {
    const { zoom, left, top } = this.camera;
    const [mapX, mapY] = [x / zoom + left * this.width, y / zoom + top * this.height];
    const card = this.scene.layout.cards[this.placement.cards.findIndex((rect) => contains(rect, mapX, mapY))];
    if (!card) return null;
    const { body, detail } = this.box(card);
    const tiles = detail === "bands" ? [] : this.scene.contents.filling(card).tiles;
    const tile = tiles.find((it) => presence(it, time) !== "absent" && contains(within(body, it.unit), x, y));
    return { nodes: [card.name], tile };
  }
}
