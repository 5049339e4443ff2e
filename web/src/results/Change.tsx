/** The answers about a change: drain, outage, upgrade, apply, scale and pending. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { AnswerOf, ChangeAnswer, Wire } from "../api/types";
import { shortWorkload } from "../cluster/cluster";
import { capitalised, count, duration, number, resourceName } from "../cluster/words";
import { Badge, type Tone } from "../parts/Icon";
import { Code, Facts, Few, Figures, Fold, Section } from "../parts/layout";
import { NodeLink, pointingAtWorkload } from "../parts/links";
import { rerun } from "../state/result";
import { overlay } from "../state/scene";
import { saved } from "../state/source";
import { Advice } from "./Advice";
import { Findings, FindingText, Moves } from "./Findings";
import { ENDINGS, UPGRADE_RESULTS } from "./overlays";
import { ReadyCharts } from "./Timeline";

export function Change({
  answer,
  lead,
  children,
}: {
  answer: ChangeAnswer;
  lead?: ComponentChildren;
  children?: ComponentChildren;
}) {
  const { findings, pods, workloads } = answer;
  const seconds = overlay.value?.seconds ?? 0;
  const placed = pods.filter((pod) => pod.to && pod.outcome !== "stays");
  const grave = findings.filter(({ severity }) => severity === "error" || severity === "warning");
  const mild = findings.filter((finding) => !grave.includes(finding) && !["moves", "placed"].includes(finding.topic));
  return (
    <>
      {lead}
      {grave.length > 0 && (
        <Section title="Needs attention">
          <Findings findings={grave} moves={pods} />
        </Section>
      )}
      <Advice advice={answer.advice} />
      {seconds > 0 && workloads.length > 0 && (
        <Section title="Ready pods" aside={`over ${duration(seconds)}`}>
          <ReadyCharts workloads={workloads} seconds={seconds} />
        </Section>
      )}
      {placed.length > 0 && (
        <Section title={placed.some((pod) => pod.from) ? "Moves" : "Placed"} aside={count(placed.length, "pod")}>
          <Moves moves={placed} showFrom={false} />
        </Section>
      )}
      {children}
      {mild.length > 0 && (
        <Section title="Also">
          <Findings findings={mild} moves={pods} />
        </Section>
      )}
    </>
  );
}

function NodeRow({ name, tone, children }: { name: string; tone: Tone; children: ComponentChildren }) {
  return (
    <div class="row">
      <span class="lined">
        <Badge tone={tone} />
        <NodeLink name={name} />
      </span>
      <span class="muted">{children}</span>
    </div>
  );
}

export function Drain({ answer }: { answer: AnswerOf<"drain"> }) {
  return (
    <Change answer={answer}>
      {answer.nodes.length > 1 && (
        <Section title="Nodes, in order">
          <Few items={answer.nodes}>
            {({ name, ending, seconds }) => (
              <NodeRow key={name} name={name} tone={ending === "drained" ? "gone" : "bad"}>
                {ENDINGS[ending]} · {duration(seconds)}
              </NodeRow>
            )}
          </Few>
        </Section>
      )}
      <Section title="The real drain">
        <Code text={answer.command} what="the kubectl command" />
      </Section>
    </Change>
  );
}

export function Outage({ answer }: { answer: AnswerOf<"outage"> }) {
  const { downAtOnce, back, backSeconds, noticedSeconds } = answer;
  const figures: [string, string][] = [
    [number(downAtOnce), "down at once"],
    [number(back), backSeconds ? `back by ${duration(backSeconds[1] ?? 0)}` : "come back"],
    [duration(noticedSeconds), "until it is noticed"],
  ];
  return <Change answer={answer} lead={<Figures figures={figures} />} />;
}

export function Upgrade({ answer }: { answer: AnswerOf<"upgrade"> }) {
  const { nodes, pace, seconds } = answer;
  const stuck = nodes.filter((node) => node.result === "stuck").length;
  const figures: [string, string][] = [
    [`${number(nodes.length - stuck)} of ${number(nodes.length)}`, pace.inPlace ? "nodes rebooted" : "nodes replaced"],
    [duration(seconds), "in all"],
    [number(pace.maxSurge + pace.maxUnavailable), "at a time"],
  ];
  return (
    <Change answer={answer} lead={<Figures figures={figures} />}>
      <Section title="Nodes, in order">
        <Few items={nodes}>
          {({ name, result, startsAt }) => (
            <NodeRow key={name} name={name} tone={result === "stuck" ? "bad" : result === "forced" ? "warn" : "gone"}>
              {UPGRADE_RESULTS[result]} · from {duration(startsAt)}
            </NodeRow>
          )}
        </Few>
      </Section>
    </Change>
  );
}

export function Objects({ objects }: { objects: Wire["AppliedObject"][] }) {
  return (
    <Few items={objects}>
      {({ object, result, message }, i) => (
        <div key={i}>
          <div class="row">
            <span class="clipped" title={object}>
              {object}
            </span>
            <span class={result === "refused" ? "pill bad" : "pill"}>
              {result === "newRevision" ? "new revision" : result}
            </span>
          </div>
          {message && <p class="muted">{message}</p>}
        </div>
      )}
    </Few>
  );
}

export function Apply({ answer }: { answer: AnswerOf<"apply"> }) {
  const spread = (counts: Record<string, number>) => Object.entries(counts).map(([name, pods]) => `${pods} in ${name}`);
  const lead = answer.rollouts.length > 0 && (
    <Section title="Rollouts">
      <Few items={answer.rollouts} first={5}>
        {({ workload, completes, text, why, zones, peak }) => (
          <div key={workload} class="finding" {...pointingAtWorkload(workload)}>
            <Badge tone={completes ? "good" : "bad"} />
            <div>
              <strong>{shortWorkload(workload)}</strong>
              <p>{capitalised(text)}</p>
              {why && <p class="muted">{why}</p>}
              <p class="muted">{spread(zones).join(", ")}</p>
              {peak.length > 0 && (
                <p class="muted">Extra at the peak: {peak.map((it) => `${it.text} ${it.resource}`).join(", ")}</p>
              )}
            </div>
          </div>
        )}
      </Few>
    </Section>
  );
  return (
    <Change answer={answer} lead={lead}>
      {answer.objects.length > 0 && (
        <Section title="Objects">
          <Objects objects={answer.objects} />
        </Section>
      )}
    </Change>
  );
}

export function Requests({ requests }: { requests: Wire["Request"][] }) {
  if (requests.length === 0) return <p class="muted">It requests nothing.</p>;
  return (
    <Facts
      facts={requests.map(({ resource, text, origin }) => [
        resourceName(resource),
        <>
          {text} {origin && <span class="muted">{origin}</span>}
        </>,
      ])}
    />
  );
}

function Stepper({ added }: { added: number }) {
  const [text, setText] = useState(String(Math.max(added, 1)));
  const only = { add: undefined, replicas: undefined, max: undefined };
  return (
    <form
      class="stepper"
      onSubmit={(event) => {
        event.preventDefault();
        rerun({ ...only, add: Number(text) });
      }}
    >
      <label>
        Add{" "}
        <input type="number" min={1} required value={text} onInput={(event) => setText(event.currentTarget.value)} />
      </label>
      <button type="submit" class="button">
        Simulate
      </button>
      <button type="button" class="button" onClick={() => rerun({ ...only, max: true })}>
        As many as fit
      </button>
    </form>
  );
}

export function Scale({ answer }: { answer: AnswerOf<"scale"> }) {
  const { from, to, ceiling, autoscaler, requests } = answer;
  const figures: [string, string][] = [
    [`${number(from)} → ${number(to)}`, "replicas"],
    [`${number(ceiling.replicas)}${ceiling.next ? "" : "+"}`, "fit at most"],
  ];
  const { next } = ceiling;
  const lead = (
    <>
      <Figures figures={figures} />
      {!saved.value && <Stepper key={to} added={to - from} />}
      <Section title="Template used" aside="each new replica">
        <Requests requests={requests} />
        {autoscaler && <p class="muted">The autoscaler {autoscaler.text}.</p>}
        {next && <Fold summary={`What stops ${next.subject}`}>{() => <FindingText finding={next} />}</Fold>}
      </Section>
    </>
  );
  return <Change answer={answer} lead={lead} />;
}
