/** The answers about every node: which could go, and which must not fail. */

import type { AnswerOf, Asked, Wire } from "../api/types";
import { bytes, capitalised, count, number, percent } from "../cluster/words";
import { Badge } from "../parts/Icon";
import { Few, Figures, Fold, Section } from "../parts/layout";
import { NodeLink, NodeLinks, pointing, pointingAtWorkload } from "../parts/links";
import { ask, canAsk } from "../state/result";
import { Advice } from "./Advice";
import { Moves } from "./Findings";

function Step({ step, index }: { step: Wire["PlanStep"]; index: number }) {
  const moves = step.pods.filter((pod) => pod.to);
  const summary = (
    <span class="row" {...pointing(() => ({ nodes: [step.node], moves }))}>
      <span class="lined">
        <span class="ordinal">{index + 1}</span>
        <strong class="clipped">{step.node}</strong>
      </span>
      <span class="muted">
        {percent(step.utilization)} full · {count(moves.length, "move")}
      </span>
    </span>
  );
  return (
    <Fold summary={summary}>
      {() => (moves.length > 0 ? <Moves moves={moves} showFrom={false} /> : <p class="muted">No pod has to move.</p>)}
    </Fold>
  );
}

function Blocked({ blocked }: { blocked: Wire["BlockedNode"] }) {
  return (
    <div class="finding">
      <Badge tone="bad" />
      <div>
        <NodeLink name={blocked.node} /> {blocked.fitsElsewhere && <span class="pill">its pods fit elsewhere</span>}
        <Few items={blocked.reasons} first={2}>
          {({ code, pod, message, nearestMiss }, i) => (
            <p key={i} title={message}>
              {pod && <span>{pod}: </span>}
              <span class="muted">
                {code === "pending"
                  ? ["no other node takes it", nearestMiss ?? []].flat().join("; nearest: ")
                  : message}
              </span>
            </p>
          )}
        </Few>
      </div>
    </div>
  );
}

export function Consolidation({ answer }: { answer: AnswerOf<"consolidate"> }) {
  const { plan, aloneOnly, blocked, freed, savings } = answer;
  const figures: [string, string][] = [
    [number(freed.nodes), freed.nodes === 1 ? "node can go" : "nodes can go"],
    [number(Math.round(freed.cpu * 10) / 10), "CPU freed"],
    savings
      ? [`${savings.currency ?? ""}${number(Math.round(savings.monthly))}`, "saved a month"]
      : [bytes(freed.memory), "memory freed"],
  ];
  return (
    <>
      <Figures figures={figures} />
      {plan.length > 0 && (
        <Section title="The plan" aside="one after another">
          <div class="plan">
            <Few items={plan}>{(step, index) => <Step key={step.node} step={step} index={index} />}</Few>
          </div>
        </Section>
      )}
      {aloneOnly.length > 0 && (
        <Section title="Alone only" aside="not as well as the plan's">
          <NodeLinks names={aloneOnly} first={6} />
        </Section>
      )}
      {blocked.length > 0 && (
        <Section title="Cannot go" aside={count(blocked.length, "node")}>
          <Few items={blocked}>{(it) => <Blocked key={it.node} blocked={it} />}</Few>
        </Section>
      )}
      <Advice advice={answer.advice} />
    </>
  );
}

const EVENTS: Record<Wire["AuditEvent"], string> = {
  drain: "unsafe drains",
  nodeLoss: "unsafe nodes",
  zoneLoss: "unsafe zones",
};

function Risk({ risk }: { risk: Wire["Risk"] }) {
  const places = risk.places.slice(0, 1);
  const asked: Asked = {
    question: risk.event === "drain" ? "drain" : "outage",
    body: risk.event === "zoneLoss" ? { zones: places } : { nodes: places },
  };
  return (
    <p>
      {capitalised(risk.text)}.{" "}
      {canAsk(asked) && (
        <button type="button" class="link" onClick={() => ask(asked)}>
          Simulate
        </button>
      )}
    </p>
  );
}

export function Audit({ answer }: { answer: AnswerOf<"audit"> }) {
  return (
    <>
      <Figures
        figures={answer.trials.map(({ event, tried, failed }) => [
          `${number(failed.length)} of ${number(tried)}`,
          EVENTS[event],
        ])}
      />
      <Section title="Workloads at risk" aside="the worst first">
        {answer.workloads.length === 0 && <p class="muted">None.</p>}
        <Few items={answer.workloads} first={12}>
          {({ workload, subject, risks: [worst, ...others] }) => (
            <div key={workload} class="finding" {...pointingAtWorkload(workload)}>
              <Badge tone={worst?.fails ? "bad" : "warn"} />
              <div>
                <strong>{subject}</strong>
                {worst && <Risk risk={worst} />}
                {(worst?.why || others.length > 0) && (
                  <Fold summary={others.length > 0 ? `Why, and ${count(others.length, "more risk")}` : "Why"}>
                    {() => (
                      <>
                        <p class="muted">{worst?.why}</p>
                        {others.map((risk) => (
                          <Risk key={risk.text} risk={risk} />
                        ))}
                      </>
                    )}
                  </Fold>
                )}
              </div>
            </div>
          )}
        </Few>
      </Section>
      <Advice advice={answer.advice} />
    </>
  );
}
