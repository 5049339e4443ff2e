/** The ways to group nodes. */

import type { Cluster, Node } from "./cluster";

const PROPERTIES = [
  ["zone", "Zone"],
  ["pool", "Pool"],
  ["instanceType", "Instance type"],
  ["storageDomain", "Storage domain"],
] as const;

export const BY_LABEL = "label:";

/** Each grouping that would tell these nodes apart, with its name. */
export function groupings(cluster: Cluster): (readonly [id: string, name: string])[] {
  return [...PROPERTIES.filter(([property]) => cluster.nodes.some((node) => node[property])), ["none", "Nothing"]];
}

export function labelKeys(cluster: Cluster): string[] {
  const keys = new Set<string>();
  for (const node of cluster.nodes) for (const [key] of node.labels) keys.add(key);
  return [...keys].sort();
}

/** Gives the name of a node's group. It is empty when nodes are not grouped. */
export function grouper(grouping: string): (node: Node) => string {
  if (grouping.startsWith(BY_LABEL)) {
    const key = grouping.slice(BY_LABEL.length);
    return (node) => {
      const label = node.labels.find(([name]) => name === key);
      return label ? label[1] || key : `No ${key}`;
    };
  }
  const found = PROPERTIES.find(([property]) => property === grouping);
  return found ? (node) => node[found[0]] ?? `No ${found[1].toLowerCase()}` : () => "";
}
