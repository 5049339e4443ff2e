/** What each sort of answer shows on the map. */

import type { Answered, AnswerOf, Body, ChangeAnswer, Wire } from "../api/types";
import { type Cluster, type Node, shortWorkload } from "../cluster/cluster";
import { greatest, groupBy } from "../cluster/collections";
import { count, duration } from "../cluster/words";
import {
  type AddedNode,
  type Amounts,
  isTrouble,
  type Mark,
  type Move,
  type NodeNote,
  type Overlay,
} from "../map/overlay";

function reasonText({ message, detail }: Wire["Reason"]): string {
  const resource = /^Insufficient (.*)/.exec(message)?.[1];
  return resource ? `${resource}: ${detail}` : detail;
}

function amounts(list: { resource: string; amount: number }[]): Amounts {
  return Object.fromEntries(list.map(({ resource, amount }) => [resource, amount]));
}

function firstDeparture(moves: Move[]): number {
  return moves.reduce((first, move) => Math.min(first, move.leavesAt ?? 0), Number.MAX_VALUE);
}

class Builder implements Overlay {
  notes = new Map<string, NodeNote>();
  moves: Move[] = [];
  added: AddedNode[] = [];
  workloads = new Set<string>();
  seconds = 0;
  failing: Overlay["failing"] = [];
  key: Overlay["key"] = { good: "Receives pods", bad: "Cannot", gone: "Drained" };

  constructor(readonly cluster: Cluster) {}

  /** A node's first mark stands. Later ones only add their lines. */
  mark(node: string, mark: Mark, tag: string, lines: string[] = [], since = 0): void {
    const note = this.notes.get(node);
    if (note) note.lines = [...new Set([...note.lines, ...lines])];
    else this.notes.set(node, { mark, tag, lines, since });
  }

  markReceivers(): void {
    const arriving = this.moves.filter((move) => move.to && move.outcome !== "stays");
    for (const [node, moves] of groupBy(arriving, (move) => move.to ?? "")) {
      const lines = [...groupBy(moves, (move) => move.workload)].map(
        ([workload, pods]) => `Receives ${count(pods.length, "pod")} of ${shortWorkload(workload)}`,
      );

      this.mark(node, "good", `+${count(moves.length, "pod")}`, lines, firstDeparture(moves));
    }
  }

  markRefusals(findings: Wire["Finding"][]): void {
    const since = firstDeparture(this.moves.filter((move) => move.outcome === "pending"));
    for (const { subject, diagnosis } of findings.filter((finding) => finding.diagnosis).slice(0, 20)) {
      for (const { nodes, text } of diagnosis?.groups ?? []) {
        const line = `${subject}: ${text}`;
        for (const node of nodes) this.mark(node, "bad", "Turns a pod away", [line], since);
      }
    }
  }

  troublesOn(): Map<string | null | undefined, string[]> {
    const line = (move: Move) =>
      `${move.pod} ${move.outcome}${move.outcome === "pending" || !move.message ? "" : `: ${move.message}`}`;
    const byNode = groupBy(this.moves.filter(isTrouble), (move) => move.from);
    return new Map([...byNode].map(([node, moves]) => [node, moves.map(line)]));
  }

  addHypothetical(nodes: Omit<Wire["HypotheticalNode"], "pods">[] = []): void {
    const daemons = this.cluster.workloads.filter((workload) => workload.kind === "DaemonSet");
    for (const { name, allocatable, instanceType, zone, daemonPods } of nodes) {
      this.added.push({
        name,
        allocatable: amounts(allocatable),
        caption: [instanceType, zone].filter(Boolean).join(" · "),
      });
      for (const pod of daemonPods) {
        const owner = daemons.find((set) => `${set.namespace}/${set.name}` === pod.replace(/-[^-]*$/, ""));
        this.moves.push({ pod, workload: owner?.id ?? pod.replace("/", "/Pod/"), outcome: "placed", to: name });
      }
    }
  }
}

function change(map: Builder, answer: ChangeAnswer, ownMarks: () => void = () => {}): void {
  map.moves = [...answer.pods];
  ownMarks();
  map.markReceivers();
  map.markRefusals(answer.findings);
  map.key.bad = "Turns a pod away";
}

function timeline(map: Builder, answer: ChangeAnswer): void {
  const lastReady = greatest(answer.pods, (pod) => Math.max(pod.readyAt ?? 0, pod.leavesAt ?? 0));
  const spans = answer.traffic?.workloads.flatMap((it) => [...it.noTarget.spans, ...it.stoppedProcess.spans]) ?? [];
  map.seconds = Math.max(
    answer.seconds,
    answer.settledSeconds,
    lastReady,
    greatest(spans, ([, to]) => to ?? 0),
  );
  map.failing = spans.map(([from, to]) => [from ?? 0, to ?? map.seconds]);
}

export const ENDINGS: Record<Wire["Ending"], string> = {
  drained: "Drained",
  hangs: "Drain hangs",
  timedOut: "Drain times out",
  failed: "Drain fails",
};

export const UPGRADE_RESULTS: Record<Wire["NodeResult"], string> = {
  upgraded: "Upgraded",
  forced: "Forced",
  stuck: "Sticks here",
};

function upgrade(map: Builder, answer: AnswerOf<"upgrade">): void {
  const { cluster } = map;
  const shape = answer.newShape.length > 0 ? amounts(answer.newShape) : null;
  const like = (node: Node): Amounts =>
    Object.fromEntries(cluster.resources.map((name, i) => [name, node.allocatable[i] ?? 0]));
  change(map, answer, () => {
    const troubles = map.troublesOn();
    for (const { name, result, startsAt, seconds } of answer.nodes) {
      const lines = [
        ...(troubles.get(name) ?? []),
        `Its drain starts after ${duration(startsAt)}, and takes ${duration(seconds)}`,
      ];
      map.mark(name, result === "stuck" ? "bad" : "gone", UPGRADE_RESULTS[result], lines, startsAt);
    }
  });
  for (const { name, successor } of answer.nodes) {
    const old = cluster.node(name);
    if (!successor || !old) continue;
    map.added.push({ name: successor, allocatable: shape ?? like(old), caption: `for ${name}` });
    // The answer leaves out the DaemonSet pods that come and go with each node.
    for (const { workload } of old.pods.filter((pod) => pod.workload.kind === "DaemonSet")) {
      map.moves.push({ pod: shortWorkload(workload.id), workload: workload.id, outcome: "placed", to: successor });
    }
  }
  Object.assign(map.key, { gone: "Upgraded", bad: "Sticks, or turns a pod away" });
}

function fit(map: Builder, pod: Wire["PodFit"]): void {
  const best = new Set(pod.best);
  const { preemption } = pod;
  for (const { name, fits, score, reasons } of pod.nodes) {
    const lines = score ? [`Score ${score.total}`] : reasons.map(reasonText);
    const evicts = preemption?.node === name;
    if (evicts) lines.push(`Would evict ${preemption.victims.join(", ")}`);
    map.mark(
      name,
      fits ? "good" : "bad",
      best.has(name) ? "Best fit" : fits ? "Fits" : evicts ? "By preempting" : "Does not fit",
      lines,
    );
  }
  const to = pod.best[0] ?? preemption?.node;
  const workload = pod.workload ?? pod.pod.replace("/", "/Pod/");
  if (to) map.moves.push({ pod: pod.pod, workload, outcome: "placed", to, requests: amounts(pod.requests) });
  for (const victim of preemption?.victims ?? []) {
    const workload = map.cluster.pod(victim)?.workload.id ?? "";
    map.moves.push({ pod: victim, workload, outcome: "preempted", from: preemption?.node ?? null });
  }
  map.key = { good: "Fits", bad: "Does not fit" };
}

function consolidate(map: Builder, { plan, blocked, aloneOnly }: AnswerOf<"consolidate">): void {
  // A pod that moves twice is shown going from its first node to its last. The plan has no clock.
  const journeys = groupBy(
    plan.flatMap((step) => step.pods),
    (move) => move.pod,
  );
  map.moves = [...journeys.values()].flatMap(([first, ...later]) =>
    first ? { ...first, to: (later.at(-1) ?? first).to, leavesAt: first.outcome === "stays" ? null : 0 } : [],
  );
  plan.forEach(({ node, pods }, i) => {
    const moving = pods.filter((pod) => pod.outcome === "moves").length;
    map.mark(node, "gone", `Goes, step ${i + 1}`, [`Can go; ${count(moving, "pod")} would move`]);
  });
  for (const { node, reasons } of blocked) {
    map.mark(
      node,
      "bad",
      "Cannot go",
      reasons.map(({ pod, message }) => (pod ? `${pod}: ${message}` : message)),
    );
  }
  map.markReceivers();
  for (const node of aloneOnly)
    map.notes.get(node)?.lines.push("Could go alone, but not together with the plan's nodes");
  map.key = { gone: "Can go", good: "Receives pods", bad: "Cannot go" };
}

function audit(map: Builder, { workloads }: AnswerOf<"audit">): void {
  for (const { workload, subject, risks } of workloads) {
    for (const { event, places, harm } of risks.filter((risk) => risk.fails)) {
      map.workloads.add(workload);
      if (event === "zoneLoss") continue;
      const what = {
        down: "goes down",
        blocksDrain: "blocks it",
        degraded: "loses pods",
        interrupted: "is interrupted",
      }[harm];
      const line = `${event === "drain" ? "Drain" : "Loss"}: ${subject} ${what}`;
      for (const node of places)
        map.mark(node, "bad", event === "drain" ? "Unsafe to drain" : "Unsafe to lose", [line]);
    }
  }
  map.key = { bad: "Its drain or loss does harm" };
}

function volume(map: Builder, { claims, reachability }: AnswerOf<"volume">): void {
  for (const { key, domains, unlabelledNodes } of reachability?.topologies ?? []) {
    for (const node of unlabelledNodes)
      map.mark(node, "bad", "No label", [`It has no ${key}, so it can use none of those volumes`]);
    for (const { name, nodes, owners } of domains) {
      for (const node of nodes)
        map.mark(node, "good", name, [
          owners.length > 0 ? `Reaches ${owners.join(", ")} in ${name}` : `Reaches the volumes in ${name}`,
        ]);
    }
  }
  for (const { claim, placements } of claims.slice(0, 1)) {
    for (const { ok, volume, whenPodOn, summary } of placements) {
      const nodes = whenPodOn ?? volume?.nodes ?? [];
      const isUsable = ok || (!whenPodOn && volume !== null);
      for (const node of nodes)
        map.mark(node, isUsable ? "good" : "bad", isUsable ? "Can use it" : "Cannot", [`${claim} ${summary}`]);
    }
    const isAnswered = placements.every((placement) => !placement.whenPodOn);
    for (const { name } of isAnswered ? map.cluster.nodes : []) {
      if (!map.notes.has(name)) map.mark(name, "bad", "Cannot use it", [`${claim} ${placements[0]?.summary ?? ""}`]);
    }
  }
  map.key = { good: "Can reach the storage", bad: "Cannot" };
}

/** `part` chooses among the pods of a `fit`. */
export function overlayOf(result: Answered & { body: Body }, cluster: Cluster, part = 0): Overlay {
  const map = new Builder(cluster);
  switch (result.question) {
    case "drain":
      change(map, result.answer, () => {
        const troubles = map.troublesOn();
        for (const { name, ending } of result.answer.nodes) map.mark(name, "gone", ENDINGS[ending], troubles.get(name));
      });
      timeline(map, result.answer);
      break;
    case "outage":
      change(map, result.answer, () => {
        const troubles = map.troublesOn();
        for (const name of result.answer.nodes) map.mark(name, "gone", "Down", troubles.get(name));
      });
      map.moves = map.moves.map((move) =>
        map.notes.get(move.from ?? "")?.mark === "gone" ? { ...move, stopsAt: 0 } : move,
      );
      map.key.gone = "Down";
      timeline(map, result.answer);
      break;
    case "upgrade":
      upgrade(map, result.answer);
      timeline(map, result.answer);
      break;
    case "apply":
      change(map, result.answer, () => {
        const names = [result.body.duringDrain ?? []].flat().map(String);
        for (const name of names) map.mark(name, "gone", result.answer.drainCompletes ? "Drained" : "Drain hangs");
      });
      for (const { workload } of result.answer.rollouts) map.workloads.add(workload);
      timeline(map, result.answer);
      break;
    case "scale": {
      const { answer } = result;
      const requests = amounts(answer.requests);
      change(map, answer);
      map.moves = map.moves.map((move) => (move.workload === answer.workload ? { ...move, requests } : move));
      map.workloads.add(answer.workload);
      break;
    }
    case "pending":
      change(map, result.answer);
      break;
    case "fit": {
      const pod = result.answer.pods[part];
      if (pod) fit(map, pod);
      break;
    }
    case "consolidate":
      consolidate(map, result.answer);
      break;
    case "audit":
      audit(map, result.answer);
      break;
    case "volume":
      volume(map, result.answer);
      break;
    case "check":
      for (const { object } of result.answer.findings) if (cluster.workload(object)) map.workloads.add(object);
      break;
    case "traffic":
      for (const { workload, verdict } of result.answer.workloads) if (verdict === "fails") map.workloads.add(workload);
      break;
  }
  map.addHypothetical(result.answer.hypotheticalNodes);
  if ("newNodes" in result.answer) map.addHypothetical(result.answer.newNodes.map((it) => ({ ...it, daemonPods: [] })));
  return map;
}
