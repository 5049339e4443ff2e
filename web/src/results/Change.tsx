/** What the answer about any change shows, and the changes that take nodes away. */

import type { ComponentChildren } from "preact";
import type { AnswerOf, ChangeAnswer } from "../api/types";
import { count, duration, number } from "../cluster/words";
import { Badge, type Tone } from "../parts/Icon";
import { Code, Few, Figures, Section } from "../parts/layout";
import { NodeLink } from "../parts/links";
import { overlay } from "../state/scene";
import { Advice } from "./Advice";
import { Findings, Moves } from "./Findings";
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
  const { nodes, pace, seconds, replaced } = answer;
  const figures: [string, string][] = [
    [`${number(replaced)} of ${number(nodes.length)}`, pace.inPlace ? "nodes rebooted" : "nodes replaced"],
    [duration(seconds), "in all"],
    [`${number(pace.maxSurge)} / ${number(pace.maxUnavailable)}`, "surge / unavailable"],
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
