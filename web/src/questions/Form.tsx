/** The form of any question. */

import { useEffect, useRef, useState } from "preact/hooks";
import { get } from "../api/client";
import type { Asked, Preset, Problem } from "../api/types";
import type { Cluster } from "../cluster/cluster";
import { Icon } from "../parts/Icon";
import { Fold } from "../parts/layout";
import { pointing } from "../parts/links";
import { ask, canAsk, failure, fieldAtFault, running } from "../state/result";
import { saved } from "../state/source";
import { type Field, QUESTIONS } from "./catalogue";
import { Fault, Input } from "./Input";
import { toBody, toValues } from "./values";

function Presets() {
  const [presets, setPresets] = useState<Preset[]>([]);
  useEffect(() => {
    get<Preset[]>("presets.json").then(setPresets, () => setPresets([]));
  }, []);
  return (
    <div class="quick presets">
      {presets.map(({ name, body }) => (
        <button
          key={name}
          type="button"
          class="button small"
          title={Object.values(body).flat().join(", ")}
          onClick={() => ask({ question: "fit", body })}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

function Zones({ cluster }: { cluster: Cluster }) {
  const nodesIn = (zone: string) => cluster.nodes.filter((node) => node.zone === zone).map((node) => node.name);
  const zones = cluster.distinct("zone").slice(0, 12);
  return (
    <div class="quick">
      {zones.map((zone) => {
        const asked: Asked = { question: "outage", body: { zones: [zone] } };
        return (
          <button
            key={zone}
            type="button"
            class="button small"
            disabled={!canAsk(asked)}
            onClick={() => ask(asked)}
            {...pointing(() => ({ nodes: nodesIn(zone) }))}
          >
            Lose {zone}
          </button>
        );
      })}
    </div>
  );
}

export function Form({ start, cluster }: { start: Asked; cluster: Cluster }) {
  const { question } = start;
  const { lead, verb, fields } = QUESTIONS[question];
  const [values, setValues] = useState(() => toValues(fields, start.body));
  const root = useRef<HTMLFormElement>(null);
  const problem: Problem | undefined = failure.value?.problem;
  const atFault = fields.find((field) => field.name === fieldAtFault(problem));
  useEffect(() => {
    root.current
      ?.querySelector<HTMLElement>(problem ? "[aria-invalid=true]" : "input, textarea, select, button")
      ?.focus();
  }, [problem]);

  const asked = { question, body: toBody(fields, values, start.body) };
  const inputs = (chosen: Field[]) => (
    <div class="fields">
      {chosen.map((field) => (
        <Input
          key={field.name}
          field={field}
          value={values[field.name] ?? ""}
          problem={field === atFault ? problem : undefined}
          cluster={cluster}
          onChange={(value) => setValues((before) => ({ ...before, [field.name]: value }))}
        />
      ))}
    </div>
  );
  const rare = fields.filter((field) => field.rare);
  const isRareInUse = rare.some((field) => field === atFault || start.body[field.name] !== undefined);
  return (
    <form
      class="form"
      ref={root}
      onSubmit={(event) => {
        event.preventDefault();
        void ask(asked);
      }}
      onKeyDown={(event) =>
        event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.currentTarget.requestSubmit()
      }
    >
      <p class="muted">{lead}</p>
      {question === "fit" && <Presets />}
      {question === "outage" && <Zones cluster={cluster} />}
      {saved.value && (
        <p class="notice">This is a static copy, so free input is off. Run whatif serve to ask anything.</p>
      )}
      {!saved.value && inputs(fields.filter((field) => !field.rare))}
      {!saved.value && rare.length > 0 && (
        <Fold key={isRareInUse} summary="More options" open={isRareInUse}>
          {() => inputs(rare)}
        </Fold>
      )}
      {problem && !atFault && <Fault problem={problem} />}
      {canAsk(asked) && (
        <div class="form-foot">
          <button type="submit" class="button primary" aria-busy={running.value !== null}>
            {verb}
            <Icon name="arrow" />
          </button>
        </div>
      )}
    </form>
  );
}
