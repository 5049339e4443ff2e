/** Names, marks and arrows of the 3D map. They are drawn on a flat canvas over it, where text stays sharp. */

import { fullness } from "../../cluster/cluster";
import { percent } from "../../cluster/words";
import { centre, inset, type Placement, type Rect } from "../layout";
import type { Move } from "../overlay";
import { fitted, type Line, paintOn, type Type, textWidth } from "../painter";
import type { Palette } from "../palette";
import { arrows, type Moment, type Scene } from "../scene";
import { type Point, paintArrow, paintBadge } from "../symbols";
import type { Model } from "./model";

export interface Lettering {
  scene: Scene;
  model: Model;
  placement: Placement;
  moment: Moment;
  palette: Palette;
  /** From a point on the map, at a height, to the screen. NaN behind the camera. */
  project(x: number, y: number, height: number): Point;
}

export function letter(canvas: HTMLCanvasElement, width: number, height: number, what: Lettering): void {
  const { scene, model, placement, moment, palette, project } = what;
  const painter = paintOn(canvas, width, height, devicePixelRatio);
  const context = canvas.getContext("2d");

  /** Text that lies on the ground. `room` and `size` are in the map's units. */
  const inscribe = (text: string, x: number, y: number, top: number, room: number, type: Type) => {
    const [origin, across, down] = [project(x, y, top), project(x + 1, y, top), project(x, y + 1, top)];
    const scale = Math.hypot(across[0] - origin[0], across[1] - origin[1]);
    if (!(scale * type.size >= 6.5)) return;
    const by = (devicePixelRatio * type.size) / 12;
    const axis = (to: Point) => [(to[0] - origin[0]) * by, (to[1] - origin[1]) * by] as const;
    context?.setTransform(...axis(across), ...axis(down), origin[0] * devicePixelRatio, origin[1] * devicePixelRatio);
    painter.text(fitted(text, type.size, room, "end"), 0, 0, { ...type, size: 12 });
    painter.flush();
    context?.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  };
  const outline = ({ x, y, w, h }: Rect, top: number, line: Line) => {
    const corners = [project(x, y, top), project(x + w, y, top), project(x + w, y + h, top), project(x, y + h, top)];
    if (corners.every(([at]) => Number.isFinite(at))) painter.path(`M${corners.join("L")}z`, null, line);
  };

  for (const { group, heading } of placement.groups) {
    const type = { colour: group.hypothetical ? palette.accent : palette.text, size: 16, weight: 620 };
    if (heading) inscribe(group.name, heading.x + 6, heading.y + 8, 0, heading.w, type);
  }
  for (const { card, outer, top, header } of model.plates) {
    const [x, y] = project(outer.x + outer.w - header * 0.6, outer.y + header * 0.55, top);
    const [nearX, nearY] = project(outer.x, outer.y + header * 0.55, top);
    const span = Math.hypot(x - nearX, y - nearY);
    if (!(x > -span && x < width + span && y > -span && y < height + span)) continue;
    const note = scene.note(card, moment.time);
    if (!card.node)
      outline(outer, top, { colour: note ? palette[note.mark] : palette.accent, width: 1.5, dashed: true });
    if (note && span > 16) paintBadge(painter, palette, note.mark, [x, y], span > 56 ? 7 : 5);
    if (span < 44) continue;
    const [size, pad] = [header * 0.6, header * 0.35];
    const name = card.node ? card.name : card.name.replace(/^hypothetical-/, "");
    const room = outer.w - (note ? header * 1.55 : 2 * pad);
    inscribe(name, outer.x + pad, outer.y + header * 0.55, top, room, { colour: palette.text, size, weight: 560 });
    if (card.node && !note && textWidth(`${name} 100%`, size) < room) {
      const share = percent(fullness(card.node, scene.layout.resourceIndex));
      inscribe(share, outer.x + outer.w - pad, outer.y + header * 0.55, top, room, {
        colour: palette.muted,
        size,
        align: "end",
      });
    }
  }

  const plateOf = (name: string | null | undefined) => model.plates[scene.layout.byName.get(name ?? "")?.index ?? -1];
  const ring = (name: string | null, colour: string) => {
    const plate = plateOf(name);
    if (plate) outline(inset(plate.outer, -plate.top / 2), plate.top, { colour, width: 2 });
  };
  const { target } = moment;
  const block = target?.tile && model.solids.find((solid) => solid.tile === target.tile);
  if (block) outline(block, block.top, { colour: palette.text, width: 1.5 });
  else for (const name of target?.nodes.slice(0, 500) ?? []) ring(name, palette.text);
  ring(moment.selected, palette.accent);

  const { moves, strong } = arrows(scene, moment);
  const moving = moves.length > 0 ? model.solids.filter((solid) => solid.tile?.move) : [];
  const end = (name: string | null | undefined, move: Move) => {
    const solid = moving.find(({ card, tile }) => card.name === name && tile?.move?.pod === move.pod);
    if (solid) return project(...centre(solid), solid.top);
    const plate = plateOf(name);
    return plate && project(...centre(plate.outer), plate.top);
  };
  for (const move of moves) {
    const [from, to] = [end(move.from, move), end(move.to, move)];
    if (from && to && Number.isFinite(from[0] + to[0])) paintArrow(painter, palette, from, to, strong);
  }
}
