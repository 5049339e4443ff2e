/** The flat map as an SVG file. */

import type { Rect } from "../map/layout";
import { DASHES, FONT, type Line, type Painter, type Type } from "../map/painter";

/** XML cannot hold control characters, even escaped. */
export function escapeXml(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd").replace(/[<>&"']/g, (it) => `&#${it.charCodeAt(0)};`);
}

function attributes(values: Record<string, string | number | undefined>): string {
  const text = (value: string | number) => (typeof value === "number" ? Number(value.toFixed(2)) : escapeXml(value));
  return Object.entries(values)
    .map(([name, value]) => (value === undefined ? "" : ` ${name}="${text(value)}"`))
    .join("");
}

function look(fill: string | null, line?: Line) {
  const dashes = line?.dashed ? DASHES.join(" ") : undefined;
  return { fill: fill ?? "none", stroke: line?.colour, "stroke-width": line?.width, "stroke-dasharray": dashes };
}

export class SvgPainter implements Painter {
  readonly #elements: string[] = [];

  block(x: number, y: number, w: number, h: number, colour: string): void {
    this.box({ x, y, w, h }, 0, colour);
  }

  flush(): void {}

  box({ x, y, w, h }: Rect, radius: number, fill: string | null, line?: Line): void {
    this.#elements.push(
      `<rect${attributes({ x, y, width: w, height: h, rx: radius || undefined, ...look(fill, line) })}/>`,
    );
  }

  path(d: string, fill: string | null, line?: Line): void {
    this.#elements.push(`<path${attributes({ d, "stroke-linecap": "round", ...look(fill, line) })}/>`);
  }

  text(text: string, x: number, y: number, { colour, size, weight, align }: Type): void {
    const type = { fill: colour, "font-size": size, "font-weight": weight, "text-anchor": align };
    if (text) this.#elements.push(`<text${attributes({ x, y: y + size * 0.36, ...type })}>${escapeXml(text)}</text>`);
  }

  document(width: number, height: number, title: string): string {
    const root = {
      xmlns: "http://www.w3.org/2000/svg",
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      "font-family": FONT,
    };
    return [`<svg${attributes(root)}>`, `<title>${escapeXml(title)}</title>`, ...this.#elements, "</svg>\n"].join("\n");
  }
}
