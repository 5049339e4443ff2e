import type { Wire } from "../api/types";
import { count } from "../cluster/words";
import { Few, Section } from "../parts/layout";

export function NewNodes({ nodes }: { nodes: Wire["NewNode"][] }) {
  if (nodes.length === 0) return null;
  return (
    <Section title="An autoscaler adds" aside={count(nodes.length, "node")}>
      <Few items={nodes}>
        {({ name, instanceType, pool, hourlyPrice, listPrice }) => (
          <div key={name} class="row">
            <span class="clipped">{[instanceType, pool].filter(Boolean).join(" · ")}</span>
            {hourlyPrice !== null && <span class="muted">{`${listPrice ? "about $" : ""}${hourlyPrice} an hour`}</span>}
          </div>
        )}
      </Few>
    </Section>
  );
}
