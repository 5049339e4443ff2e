/** The scene as plates and blocks. It is the flat map laid on the ground, a pixel to a unit, with y up. */

import { clamp, greatest } from "../../cluster/collections";
import { type Card, inset, type Placement, type Rect, within } from "../layout";
import type { Palette } from "../palette";
import { isAlarming, presence, type Scene, type Tile } from "../scene";

export interface Solid extends Rect {
  bottom: number;
  top: number;
  colour: string;
  card: Card;
  tile?: Tile;
}

export interface Plate {
  card: Card;
  outer: Rect;
  top: number;
  /** The depth of the strip at the back that holds its name. */
  header: number;
}

export interface Model {
  /** By the index of the card. */
  plates: Plate[];
  solids: Solid[];
  /** The plates of hypothetical nodes. */
  ghosts: Solid[];
}

/** Past this, a node's pods are merged into a few blocks, as on the flat map from afar. */
export const MAX_BLOCKS = 30_000;

/** A block's footprint is the resource that sizes the map, and its height is this one. */
export function heightResource(resource: string): string {
  return resource === "memory" ? "cpu" : "memory";
}

export function buildModel(scene: Scene, placement: Placement, time: number, palette: Palette): Model {
  const { cluster, layout } = scene;
  const model: Model = { plates: [], solids: [], ghosts: [] };
  const sides = placement.cards.map(({ w, h }) => Math.sqrt(w * h)).sort((a, b) => a - b);
  const side = Math.min(sides[sides.length >> 1] ?? 100, 240);
  const second = cluster.resources.indexOf(heightResource(layout.resource));
  const tallest = greatest(cluster.pods, (pod) => pod.shape.requests[second] ?? 0) || 1;
  const [top, gap, rim] = [side * 0.035, side * 0.035, side * 0.012];

  for (const card of layout.cards) {
    const outer = inset(placement.cards[card.index] ?? card.unit, gap);
    const header = Math.min(side * 0.14, outer.h * 0.25, outer.w * 0.2, 24);
    const body = inset(outer, Math.min(gap, outer.w / 8), header);
    const note = scene.note(card, time);
    model.plates.push({ card, outer, top, header });
    if (card.node) {
      const isUnwell = card.node.cordoned || !card.node.ready;
      const plain = isUnwell ? palette.wash.warn : scene.isFaded(card) ? palette.well : palette.plate;
      const face = inset(outer, note ? Math.max(rim, Math.min(1, side * 0.1)) : rim / 3);
      model.solids.push(
        { ...outer, bottom: 0, top: top * 0.9, colour: note ? palette[note.mark] : palette.line, card },
        { ...face, bottom: top * 0.5, top, colour: note ? palette.wash[note.mark] : plain, card },
      );
    } else {
      model.ghosts.push({ ...outer, bottom: 0, top, colour: note ? palette[note.mark] : palette.accent, card });
    }

    if (cluster.pods.length > MAX_BLOCKS && card.node) {
      const { bands, level } = scene.bands(card);
      let x = 0;
      for (const { colour, lit, width } of bands) {
        const rect = within(body, { x, y: 1 - level, w: width, h: level });
        const fill = (lit ? palette.pods : palette.dimPods)[colour] ?? palette.gone;
        model.solids.push({ ...rect, bottom: top, top: top + side * 0.25, colour: fill, card });
        x += width;
      }
      continue;
    }
    for (const tile of scene.contents.filling(card).tiles) {
      const state = presence(tile, time);
      if (state === "absent") continue;
      const rect = within(body, tile.unit);
      // By the square root, or one huge pod would flatten all the others.
      const share = Math.sqrt((tile.like?.shape.requests[second] ?? tallest / 8) / tallest);
      const height = side * (state === "left" ? 0.006 : clamp(share * 0.45, 0.03, 0.45));
      const colours = state === "present" && scene.isLit(tile) ? palette.pods : palette.dimPods;
      const colour = isAlarming(tile) ? palette.bad : (colours[scene.colour(tile)] ?? palette.gone);
      const footprint = inset(rect, Math.min(side * 0.006, rect.w / 6, rect.h / 6));
      model.solids.push({ ...footprint, bottom: top, top: top + height, colour, card, tile });
    }
  }
  return model;
}
