/** What the pointer is on. */

import { signal } from "@preact/signals";
import { fullness, nodeState, parseWorkload } from "../cluster/cluster";
import { amount, capitalised, count, percent, requestsText, resourceName } from "../cluster/words";
import { Badge } from "../parts/Icon";
import { Meter, Swatch } from "../parts/layout";
import { scene } from "../state/scene";
import { mapSize } from "../state/view";
import type { Card } from "./layout";
import type { NodeNote } from "./overlay";
import { type Scene, type Target, type Tile, tileId } from "./scene";
import type { Point } from "./symbols";

export const tip = signal<{ at: Target; where: Point; byKeyboard: boolean } | null>(null);

const MAX_LINES = 6;

export function Verdict({ note, most = Number.POSITIVE_INFINITY }: { note: NodeNote; most?: number }) {
  return (
    <div class="verdict-note">
      <p class="lined">
        <Badge tone={note.mark} />
        <strong>{note.tag}</strong>
      </p>
      {note.lines.slice(0, most).map((line) => (
        <p key={line}>{line}</p>
      ))}
      {note.lines.length > most && <p class="muted">and {note.lines.length - most} more</p>}
    </div>
  );
}

function PodTip({ tile, shown }: { tile: Tile; shown: Scene }) {
  const { pod, like, move } = tile;
  const { kind, name } = parseWorkload(pod?.workload.id ?? move?.workload ?? "");
  const fate = move && (move.outcome === "moves" && move.to ? `Moves to ${move.to}` : capitalised(move.outcome));
  return (
    <>
      <p class="lined">
        <Swatch colour={shown.colour(tile)} />
        <strong>{tileId(tile)}</strong>
      </p>
      <p class="muted">
        {[kind === "Pod" ? "No controller" : `${kind} ${name}`, pod?.shape.qos, pod?.state].filter(Boolean).join(" · ")}
      </p>
      {like && !move?.requests && <p>{requestsText(shown.cluster, like.shape.requests)}</p>}
      {move && (
        <p class="verdict-note">
          <strong>{pod ? fate : move.from ? `Comes from ${move.from}` : "Placed here"}</strong>
          {move.message && `: ${move.message}`}
        </p>
      )}
    </>
  );
}

function NodeTip({ card, shown }: { card: Card; shown: Scene }) {
  const { node } = card;
  const note = shown.overlay?.notes.get(card.name);
  const offered = node ? undefined : shown.overlay?.added.find(({ name }) => name === card.name)?.allocatable;
  const facts = node
    ? [node.instanceType, node.zone, count(node.pods.length, "pod"), nodeState(node)]
    : ["Hypothetical", card.caption];
  return (
    <>
      <p>
        <strong>{card.name}</strong>
      </p>
      <p class="muted">{facts.filter(Boolean).join(" · ")}</p>
      {node &&
        [...new Set(["cpu", "memory", shown.layout.resource])].map((resource) => {
          const index = shown.cluster.resources.indexOf(resource);
          return (
            <p class="usage" key={resource}>
              <span>{resourceName(resource)}</span>
              <Meter share={fullness(node, index)} />
              <span class="muted">
                {percent(fullness(node, index))} of {amount(resource, node.allocatable[index] ?? 0)}
              </span>
            </p>
          );
        })}
      {offered && (
        <p>
          {requestsText(
            shown.cluster,
            shown.cluster.resources.map((name) => offered[name] ?? 0),
          )}
        </p>
      )}
      {note && <Verdict note={note} most={MAX_LINES} />}
    </>
  );
}

export function Tooltip() {
  const [now, shown] = [tip.value, scene.value];
  const card = shown?.layout.byName.get(now?.at.nodes[0] ?? "");
  const { width, height } = mapSize.value;
  const [x = 0, y = 0] = now?.where ?? [];
  // It opens towards the middle, so that it never leaves the map.
  const style = {
    ...(x < width / 2 ? { left: `${x + 14}px` } : { right: `${width - x + 14}px` }),
    ...(y < height / 2 ? { top: `${y + 14}px` } : { bottom: `${height - y + 14}px` }),
  };
  return (
    <div aria-live={now?.byKeyboard === false ? "off" : "polite"}>
      {now && shown && card && (
        <div class="tooltip" style={style}>
          {now.at.tile ? <PodTip tile={now.at.tile} shown={shown} /> : <NodeTip card={card} shown={shown} />}
        </div>
      )}
    </div>
  );
}
