/** What the user has chosen to look at. */

import { computed, signal } from "@preact/signals";
import type { Target } from "../map/scene";
import type { Surface } from "../map/surface";
import { DEFAULT_VIEW, type View } from "./address";

export const view = signal<View>(DEFAULT_VIEW);

export function setView(changes: Partial<View>): void {
  view.value = { ...view.peek(), ...changes };
}

/** One setting, so that what depends on it is not redone when another changes. */
export function setting<K extends keyof View>(key: K) {
  return computed(() => view.value[key]);
}

/** What the pointer or the focus is on, in the map or the panel. */
export const target = signal<Target | null>(null);
/** A workload that the pointer is on, in the panel. */
export const pointedWorkload = signal<string | null>(null);
/** The map that is showing. */
export const surface = signal<Surface | null>(null);
/** Its size, in pixels. */
export const mapSize = signal({ width: 1000, height: 600 });
