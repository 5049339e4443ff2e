/** Under the map: what its colours and marks mean, and the zoom. */

import { count, resourceName } from "../cluster/words";
import { Badge, IconButton } from "../parts/Icon";
import { Swatch } from "../parts/layout";
import { scene } from "../state/scene";
import { setView, surface, view } from "../state/view";
import { heightResource, MAX_BLOCKS } from "./solid/model";

const MAX_ENTRIES = 12;

export function Legend() {
  const [shown, map, { mode, search }] = [scene.value, surface.value, view.value];
  if (!shown) return null;
  const { overlay, colouring, layout } = shown;
  const used = new Set([...(overlay?.notes.values() ?? [])].map((note) => note.mark));
  const marks = (["good", "bad", "gone"] as const).filter((mark) => used.has(mark));
  return (
    <div class="legend">
      <div class="legend-entries">
        {marks.map((mark) => (
          <span key={mark} class="lined key">
            <Badge tone={mark} />
            {overlay?.key[mark]}
          </span>
        ))}
        {colouring.legend.slice(0, MAX_ENTRIES).map((entry) => (
          <button
            key={entry.search}
            type="button"
            class="lined"
            aria-pressed={search === entry.search}
            onClick={() => setView({ search: search === entry.search ? "" : entry.search })}
          >
            <Swatch colour={entry.colour} />
            {entry.name}
          </button>
        ))}
      </div>
      {layout.omitted > 0 && (
        <span class="muted">
          {count(layout.omitted, "node")} without {resourceName(layout.resource)} not shown
        </span>
      )}
      {mode === "3d" && shown.cluster.pods.length <= MAX_BLOCKS && (
        <span class="muted">Height: {resourceName(heightResource(layout.resource))}</span>
      )}
      <div class="zoom">
        <IconButton icon="minus" label="Zoom out" onClick={() => map?.zoomBy(1 / 1.8)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => map?.zoomBy(1.8)} />
        <IconButton icon="whole" label="Show the whole map" onClick={() => map?.showAll()} />
      </div>
    </div>
  );
}
