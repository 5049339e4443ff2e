/** The cluster as JSON and as CSV. Amounts are in millicores for `cpu`, and in bytes or whole units for the rest. */

import { type Cluster, type Node, nodeState, type Pod } from "../cluster/cluster";

type Cell = string | number | null | undefined;

/** A spreadsheet would run text that starts like a formula, so that gets an apostrophe first. */
export function csvCell(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = /^([\t\r\n]|\s*[=+\-@＝＋－＠])/.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A row for each pod, and for each node that has none. */
export function toCsv(cluster: Cluster): string {
  const { resources } = cluster;
  const row = (node: Node | null, pod?: Pod): Cell[] => [
    ...[node?.name, node?.zone, node?.pool, node?.instanceType, node && (nodeState(node) ?? "Ready")],
    ...[pod?.workload.namespace, pod?.name, pod?.workload.id, pod?.state, pod?.shape.qos],
    ...resources.map((_, i) => pod?.shape.requests[i]),
    ...resources.map((_, i) => node?.allocatable[i]),
  ];
  const unit = (resource: string) => (resource === "cpu" ? "millicores" : resource);
  const header = [
    ...["node", "zone", "pool", "instance type", "node state", "namespace", "pod", "workload", "pod state", "qos"],
    ...resources.map((resource) => `pod requests ${unit(resource)}`),
    ...resources.map((resource) => `node allocatable ${unit(resource)}`),
  ];
  const placed = cluster.nodes.flatMap((node) =>
    node.pods.length > 0 ? node.pods.map((pod) => row(node, pod)) : [row(node)],
  );
  const waiting = cluster.pods.filter((pod) => !pod.node).map((pod) => row(null, pod));
  return [header, ...placed, ...waiting].map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("");
}

export function toJson(cluster: Cluster): string {
  const named = (amounts: number[]) =>
    Object.fromEntries(cluster.resources.flatMap((name, i) => (amounts[i] ? [[name, amounts[i]]] : [])));
  const pod = ({ name, workload, state, shape }: Pod) => ({
    namespace: workload.namespace,
    name,
    workload: workload.id,
    state,
    qos: shape.qos,
    requests: named(shape.requests),
  });
  const nodes = cluster.nodes.map((node) => ({
    ...node,
    allocatable: named(node.allocatable),
    requested: named(node.requested),
    labels: Object.fromEntries(node.labels),
    pods: node.pods.map(pod),
  }));
  return `${JSON.stringify({ nodes, unscheduled: cluster.pods.filter((it) => !it.node).map(pod) }, null, 1)}\n`;
}
