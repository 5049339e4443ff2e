/** Names in the panel that point at the map. */

import type { Move } from "../map/overlay";
import type { Target } from "../map/scene";
import { openNode } from "../state/scene";
import { cluster } from "../state/source";
import { pointedWorkload, setView, target } from "../state/view";
import { Few } from "./layout";

function whilePointed(start: () => void, end: () => void) {
  return { onPointerEnter: start, onPointerLeave: end, onFocusIn: start, onFocusOut: end };
}

/** Handlers that show something on the map while the pointer or the focus is on their element. */
export function pointing(at: () => Target) {
  return whilePointed(
    () => {
      target.value = at();
    },
    () => {
      target.value = null;
    },
  );
}

export function pointingAtMoves(moves: () => Move[]) {
  return pointing(() => {
    const all = moves();
    return { moves: all, nodes: [...new Set(all.flatMap((move) => [move.from ?? [], move.to ?? []].flat()))] };
  });
}

export function pointingAtWorkload(id: string) {
  return whilePointed(
    () => {
      if (cluster.peek()?.workload(id)) pointedWorkload.value = id;
    },
    () => {
      pointedWorkload.value = null;
    },
  );
}

export function pin(id: string): void {
  pointedWorkload.value = null;
  setView({ pin: id, node: "" });
}

/** A hypothetical node has no details to open. With `quiet`, its row does the pointing. */
export function NodeLink({ name, quiet = false }: { name: string; quiet?: boolean }) {
  const handlers = quiet ? {} : pointing(() => ({ nodes: [name] }));
  if (!cluster.value?.node(name)) {
    return (
      <span class="name ghost" {...handlers}>
        {name}
      </span>
    );
  }
  return (
    <button type="button" class="name" onClick={() => openNode(name)} {...handlers}>
      {name}
    </button>
  );
}

export function NodeLinks({ names, first = 4 }: { names: string[]; first?: number }) {
  return (
    <span class="names">
      <Few items={names} first={first}>
        {(name) => <NodeLink key={name} name={name} />}
      </Few>
    </span>
  );
}
