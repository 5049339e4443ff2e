/** Draws the flat map. */

import { fullness, nodeState } from "../../cluster/cluster";
import { sum } from "../../cluster/collections";
import { amount, count, percent, quantity } from "../../cluster/words";
import { centre, inset, type Rect, within } from "../layout";
import { MARKS, type Mark, type Move, type NodeNote } from "../overlay";
import { fitted, type Painter, textWidth, wrapped } from "../painter";
import type { Palette } from "../palette";
import { arrows, isAlarming, type Moment, presence, type Scene, type Tile, tileName } from "../scene";
import { glyph, type Point, paintArrow, paintBadge } from "../symbols";
import { type Box, type Frame, HEADER } from "./frame";

/** A node of this many pixels has room for an outline and a mark. A smaller one is filled instead. */
const MARKED = 14;
/** From this share on, a node's percentage stands out. */
const FULL = 0.75;

export function paint(painter: Painter, frame: Frame, moment: Moment, palette: Palette): void {
  new Painting(painter, frame, frame.scene, moment, palette).all();
}

class Painting {
  constructor(
    private readonly painter: Painter,
    private readonly frame: Frame,
    private readonly scene: Scene,
    private readonly moment: Moment,
    private readonly palette: Palette,
  ) {}

  all(): void {
    const { painter, frame, palette } = this;
    painter.box({ x: 0, y: 0, w: frame.width, h: frame.height }, 0, palette.backdrop);
    this.headings();
    const boxes = frame.visibleBoxes();
    const small = boxes.filter((box) => box.detail === "bands");
    const large = boxes.filter((box) => box.detail !== "bands");
    for (const box of small) this.smallCard(box);
    painter.flush();
    for (const box of small) this.bands(box);
    for (const box of large) this.card(box);
    for (const box of large) this.tiles(box);
    painter.flush();
    this.smallMarks(small);
    for (const box of large) {
      if (box.detail === "named") this.labels(box);
      else this.cornerBadge(box);
    }
    painter.flush();
    this.pointers();
  }

  private headings(): void {
    const { painter, frame, palette } = this;
    for (const { group, heading } of frame.placement.groups) {
      const rect = heading && frame.onScreen(heading);
      if (!rect || !frame.isVisible(rect)) continue;
      const x = Math.max(rect.x + 4, 10);
      const [y, room] = [rect.y + rect.h - 11, rect.x + rect.w - x - 4];
      const name = fitted(group.name, 12.5, room);
      const colour = group.hypothetical ? palette.accent : palette.text;
      painter.text(name, x, y, { colour, size: 12.5, weight: 620 });
      // Bold text is wider than the estimate, and more so in some system typefaces.
      const used = textWidth(name, 13.8) + 8;
      const nodes = count(group.cards.length, "node");
      const full = `${nodes} · ${percent(group.requested / group.capacity)} requested`;
      const text = (group.hypothetical ? [nodes] : [full, nodes]).find((it) => textWidth(it, 11.5) < room - used);
      painter.text(text ?? "", x + used, y, { colour: palette.muted, size: 11.5 });
    }
  }

  private wash({ card }: Box, note: NodeNote | undefined): string | null {
    if (note) return this.palette.wash[note.mark];
    return card.node && (card.node.cordoned || !card.node.ready) ? this.palette.wash.warn : null;
  }

  private smallCard(box: Box): void {
    const { x, y, w, h } = box.outer;
    const note = this.scene.note(box.card, this.moment.time);
    const { palette, painter } = this;
    const plain = this.scene.isFaded(box.card) ? palette.well : palette.card;
    if (!note) {
      painter.block(x, y, w, h, this.wash(box, note) ?? plain);
      return;
    }
    painter.block(x, y, w, h, note.mark === "good" && Math.min(w, h) < MARKED ? palette.softGood : palette[note.mark]);
  }

  private bands({ card, body }: Box): void {
    const { painter, palette } = this;
    const note = this.scene.note(card, this.moment.time);
    if (note) {
      // At this size the verdict is all that can be read.
      if (Math.min(body.w, body.h) >= MARKED)
        painter.block(body.x + 1, body.y + 1, body.w - 2, body.h - 2, palette.wash[note.mark]);
      return;
    }
    const { bands, level } = this.scene.bands(card);
    const height = Math.max(body.h * level, 1);
    let x = body.x;
    for (const { colour, lit, width } of bands) {
      const fill = (lit ? palette.pods : palette.dimPods)[colour] ?? palette.gone;
      painter.block(x, body.y + body.h - height, width * body.w, height, fill);
      x += width * body.w;
    }
  }

  private smallMarks(boxes: Box[]): void {
    const paths: Record<Mark, string> = { good: "", warn: "", bad: "", gone: "" };
    for (const { card, outer } of boxes) {
      const side = Math.min(outer.w, outer.h);
      const note = side >= MARKED ? this.scene.note(card, this.moment.time) : undefined;
      const [x, y] = centre(outer);
      if (note) paths[note.mark] += glyph(note.mark, [Math.round(x), Math.round(y)], side > 26 ? 5 : 3);
      if (!card.node) this.painter.box(outer, 0, null, { colour: this.palette.accent, width: 1, dashed: true });
    }
    for (const mark of MARKS) {
      if (paths[mark]) this.painter.path(paths[mark], null, { colour: this.palette[mark], width: 1.5 });
    }
  }

  private card(box: Box): void {
    const { painter, palette } = this;
    const { card, outer, body, radius } = box;
    const note = this.scene.note(card, this.moment.time);
    const fill = this.scene.isFaded(card) || !card.node ? palette.backdrop : palette.card;
    const colour = note ? palette[note.mark] : card.node ? palette.line : palette.accent;
    painter.box(outer, radius, fill, { colour, width: note || !card.node ? 1.5 : 1, dashed: !card.node });
    painter.box(body, radius / 2, this.wash(box, note) ?? palette.well);
  }

  private tiles({ card, body, detail }: Box): void {
    const { painter, palette, scene } = this;
    for (const tile of scene.contents.filling(card).tiles) {
      const state = presence(tile, this.moment.time);
      if (state === "absent") continue;
      const rect = tileRect(body, tile);
      const lit = scene.isLit(tile);
      const colours = lit && state === "present" ? palette.pods : palette.dimPods;
      const fill = colours[scene.colour(tile)] ?? palette.gone;
      const own = palette.pods[scene.colour(tile)] ?? palette.gone;
      const side = Math.min(rect.w, rect.h);
      const radius = Math.min(3, side / 4);
      if (isAlarming(tile)) {
        painter.box(rect, radius, state === "left" ? palette.wash.bad : fill, {
          colour: palette.bad,
          width: Math.min(2, side / 3),
        });
      } else if (state === "left") {
        painter.box(rect, radius, null, { colour: own, width: Math.min(1.25, side / 3) });
      } else if (!tile.pod && side > 5) {
        painter.box(rect, radius, fill, { colour: state === "starting" ? own : palette.text, width: 1, dashed: true });
      } else if (tile.pod && tile.pod.state !== "Ready" && lit && side > 5) {
        painter.box(rect, radius, palette.wash.warn, { colour: palette.warn, width: 1 });
      } else if (detail === "named" && side >= (body.w * body.h > 9000 ? 7 : 18)) {
        painter.box(rect, radius, fill);
      } else {
        painter.block(rect.x, rect.y, rect.w, rect.h, fill);
      }
    }
  }

  private cornerBadge({ card, outer }: Box): void {
    const note = this.scene.note(card, this.moment.time);
    if (note) paintBadge(this.painter, this.palette, note.mark, [outer.x + outer.w - 9, outer.y + 9], 6);
    if (note || !card.node || outer.w < 34) return;
    const share = fullness(card.node, this.scene.layout.resourceIndex);
    this.painter.box(
      { x: outer.x + 2, y: outer.y + 2, w: textWidth(percent(share), 10.5) + 6, h: 14 },
      3,
      this.palette.card,
    );
    this.painter.text(percent(share), outer.x + 5, outer.y + 9, { ...this.shareType(share), size: 10.5 });
  }

  private shareType(share: number): { colour: string; weight: number } {
    return share >= FULL ? { colour: this.palette.warn, weight: 620 } : { colour: this.palette.muted, weight: 450 };
  }

  private labels(box: Box): void {
    const { painter, palette, scene } = this;
    const { card, outer, body } = box;
    const note = scene.note(card, this.moment.time);
    const y = outer.y + HEADER / 2 + 1;
    const right = outer.x + outer.w - 8;
    const name = card.node ? card.name : card.name.replace(/^hypothetical-/, "");
    const share = card.node && !note ? fullness(card.node, scene.layout.resourceIndex) : null;
    const beside = note ? 17 : share === null ? 0 : 5 + textWidth(percent(share), 11);
    const { text, size, leavesRoom } = cardTitle(name, outer.w - 14, beside);
    if (note) paintBadge(painter, palette, note.mark, leavesRoom ? [right - 5, y - 0.5] : [right + 2, outer.y + 1], 7);
    if (share !== null && leavesRoom) {
      painter.text(percent(share), right, y, { ...this.shareType(share), size: 11, align: "end" });
    }
    const colour = scene.isFaded(card) ? palette.muted : palette.text;
    painter.text(text, outer.x + 8, y, { colour, size, weight: 560 });

    const { tiles, level } = scene.contents.filling(card);
    this.freeRoom(box, { ...body, h: body.h * (1 - level) }, note);
    for (const tile of tiles) {
      if (tile.unit.w * body.w >= 27 && tile.unit.h * body.h >= 14) this.tileLabel(tileRect(body, tile), tile);
    }
  }

  /** Says what matters most in the room that the pods leave. */
  private freeRoom({ card }: Box, room: Rect, note: NodeNote | undefined): void {
    if (room.h < 16) return;
    const { painter, palette, scene } = this;
    const here = scene.contents
      .filling(card)
      .tiles.filter((tile) => !["absent", "left"].includes(presence(tile, this.moment.time)));
    const free = Math.max(card.capacity - sum(here, (tile) => tile.request), 0);
    const state = card.node && nodeState(card.node);
    const lines = [
      note && { text: note.tag, colour: note.mark === "gone" ? palette.text : palette[note.mark], weight: 620 },
      state && { text: state, colour: palette.warn, weight: 620 },
      note?.mark !== "gone" && {
        text: `${quantity(scene.layout.resource, free)} free`,
        colour: palette.muted,
        weight: 450,
      },
      !note && card.caption && { text: card.caption, colour: palette.muted, weight: 450 },
    ].flatMap((line) => (line && textWidth(line.text, 11) < room.w - 2 ? [line] : []));
    const shown = lines.slice(0, Math.min(Math.floor((room.h - 1) / 15), room.h > 64 ? 3 : 2));
    const [x, middle] = centre(room);
    shown.forEach(({ text, colour, weight }, i) => {
      painter.text(text, x, middle + (i - (shown.length - 1) / 2) * 15, { colour, size: 11, weight, align: "middle" });
    });
  }

  private tileLabel(rect: Rect, tile: Tile): void {
    const { painter, palette, scene } = this;
    const state = presence(tile, this.moment.time);
    if (state === "absent") return;
    const isSolid = state === "present" && scene.isLit(tile) && (tile.pod?.state ?? "Ready") === "Ready";
    const colour = isSolid ? palette.ink : isAlarming(tile) ? palette.bad : palette.muted;
    const size = rect.w > 110 && rect.h > 44 ? 12 : rect.w < 56 ? 10 : 10.5;
    const pad = rect.w < 56 ? 3 : 5;
    const room = rect.w - 2 * pad + 1;
    const whole = tile.pod && textWidth(tile.pod.name, size) < room ? tile.pod.name : tileName(tile);
    const leading = size + 2;
    const rows = Math.max(Math.floor((rect.h - 6) / leading), 1);
    const lines = wrapped(whole, size, room, Math.min(rows, 3));
    const y = rect.y + Math.min(rect.h / 2, size);
    lines.forEach((line, i) => {
      painter.text(line, rect.x + pad, y + i * leading, { colour, size, weight: 540 });
    });
    const { resource } = scene.layout;
    if (lines.length === 0 || lines.length === rows || resource === "pods") return;
    const long = quantity(resource, tile.request);
    const request = [long.replace(/m CPU$/, "m"), amount(resource, tile.request)].find(
      (it) => textWidth(it, 10.5) < room,
    );
    painter.text(request ?? "", rect.x + pad, y + lines.length * leading + 1, { colour, size: 10.5, weight: 400 });
  }

  private end(name: string | null | undefined, move: Move, isArrival: boolean): Point | undefined {
    const box = this.frame.boxNamed(name);
    if (!box) return undefined;
    const tiles = box.detail === "bands" ? [] : this.scene.contents.filling(box.card).tiles;
    const tile = tiles.find((it) => it.move?.pod === move.pod && (it.pod === null) === isArrival);
    if (!tile) return centre(box.outer);
    // At the top right corner, since arrows arch upwards and the label is on the left.
    const { x, y, w } = tileRect(box.body, tile);
    return [x + w - Math.min(w / 2, 6), y];
  }

  private pointers(): void {
    const { painter, palette, frame, moment } = this;
    const ring = (name: string | null, colour: string) => {
      const box = frame.boxNamed(name);
      if (box) painter.box(inset(box.outer, -3), box.radius + 3, null, { colour, width: 2 });
      return box;
    };
    const tile = moment.target?.tile;
    if (tile) {
      const box = frame.boxNamed(moment.target?.nodes[0]);
      if (box) painter.box(inset(tileRect(box.body, tile), -1), 4, null, { colour: palette.text, width: 1.5 });
    } else {
      for (const name of moment.target?.nodes.slice(0, 500) ?? []) ring(name, palette.text);
    }
    ring(moment.selected, palette.accent);
    const { moves, strong } = arrows(this.scene, moment);
    for (const move of moves) {
      const [from, to] = [this.end(move.from, move, false), this.end(move.to, move, true)];
      if (from && to) paintArrow(painter, palette, from, to, strong);
    }
  }
}

interface Title {
  text: string;
  size: number;
  leavesRoom: boolean;
}

/** A node's name in a header this wide. It leaves room for what is `beside` it, unless nothing of it would remain. */
export function cardTitle(name: string, width: number, beside: number): Title {
  const fittedTo = (room: number, leavesRoom: boolean): Title => {
    const size = textWidth(name, 11.5) <= room ? 11.5 : 10.5;
    return { text: fitted(name, size, room, "end"), size, leavesRoom };
  };
  const title = fittedTo(width - beside, true);
  return title.text ? title : fittedTo(width, false);
}

function tileRect(body: Rect, tile: Tile): Rect {
  const rect = within(body, tile.unit);
  const side = Math.min(rect.w, rect.h);
  return inset(rect, side > 24 ? 0.75 : side > 2.5 ? 0.5 : 0);
}
