/** What the flat map and the 3D map both offer to the page. */

import type { Card } from "./layout";
import type { Palette } from "./palette";
import type { Moment, Scene, Target } from "./scene";
import type { Point } from "./symbols";

export interface Surface {
  /** Draws on the next frame. */
  show(scene: Scene, moment: Moment, palette: Palette): void;
  resize(width: number, height: number): void;
  targetAt(x: number, y: number): Target | null;
  /** Where a node is on the screen. */
  locate(card: Card): Point;
  /** The node that lies in this direction from another. */
  next(card: Card, dx: number, dy: number): Card;
  zoomBy(factor: number): void;
  showAll(): void;
  /** Moves as little as is needed to make the node readable, or with `closely`, fills the view with it. */
  reveal(card: Card, closely: boolean): void;
  /** A picture of this scene, from the present point of view. */
  picture(scene: Scene, moment: Moment): HTMLCanvasElement;
  dispose(): void;
}

/** Runs a function once on the next frame, however often it is asked for. */
export class NextFrame {
  #request = 0;

  constructor(private readonly draw: (now: number) => void) {}

  request(): void {
    this.#request ||= requestAnimationFrame((now) => {
      this.#request = 0;
      this.draw(now);
    });
  }

  cancel(): void {
    cancelAnimationFrame(this.#request);
  }
}

/** The benchmark reads this mark. */
export function markFirstMap(): void {
  if (performance.getEntriesByName("first-map").length === 0) performance.mark("first-map");
}
