/** Each question's fields. They drive its form and its command line. */

import type { QuestionName } from "../api/types";

export interface Field {
  /** In the request. */
  name: string;
  /** On the command line. Empty for an argument. */
  flag: string;
  label: string;
  /**
   * `words` is a list split at spaces and commas, and `lines` at line ends. `count` is a number or a percentage.
   * A `file` is text, which the command reads from the file named by `placeholder`.
   */
  kind: "text" | "words" | "lines" | "number" | "count" | "seconds" | "switch" | "choice" | "file";
  placeholder?: string;
  hint?: string;
  choices?: [value: string, label: string][];
  /** Where in the cluster to find values to offer. */
  offers?: "nodes" | "zones" | "pools" | "instanceTypes" | "storageDomains" | "workloads" | "namespaces";
  /** It shares a row with its neighbour. */
  half?: boolean;
  /** It is folded away under "More options". */
  rare?: boolean;
}

export interface Question {
  title: string;
  /** What it answers, in a sentence. */
  lead: string;
  /** On the button that asks it. */
  verb: string;
  fields: Field[];
}

function field(name: string, flag: string, label: string, kind: Field["kind"], more: Partial<Field> = {}): Field {
  return { name, flag, label, kind, ...more };
}

const [half, rare] = [true, true];
const namespace = field("namespace", "-n", "Namespace", "text", { offers: "namespaces", rare });
const selector = (label: string, more: Partial<Field> = {}) =>
  field("selector", "-l", label, "text", { placeholder: "key=value", ...more });
const nodesDeleted = field("nodesDeleted", "--nodes-deleted", "The cloud deletes the lost nodes", "switch");

const failOn = field("failOn", "--fail-on", "Failed requests", "choice", {
  choices: [
    ["", "Are reported"],
    ["downtime", "Make the answer a no"],
  ],
  rare,
});

export const QUESTIONS: Record<QuestionName, Question> = {
  fit: {
    title: "Can I fit this pod?",
    lead: "See every node that would take it, and what stops the others.",
    verb: "Find room",
    fields: [
      field("cpu", "--cpu", "CPU", "text", { placeholder: "500m", half }),
      field("memory", "--memory", "Memory", "text", { placeholder: "1Gi", half }),
      field("resources", "--resource", "Other resources", "words", { placeholder: "nvidia.com/gpu=1", half }),
      field("tolerations", "--toleration", "Tolerations", "words", { placeholder: "spot, or *", half }),
      field("selector", "--selector", "Node selector", "lines", { placeholder: "zone=a, disk=ssd" }),
      field("manifest", "-f", "Or a manifest", "file", { placeholder: "pod.yaml" }),
      field("affinity", "--affinity", "Node affinity", "lines", {
        placeholder: "zone in (a,b), !spot",
        hint: "A term on each line, of which one must hold.",
        rare,
      }),
      field("like", "--like", "Like this workload's pods", "text", { offers: "workloads", rare }),
      field("priorityClass", "--priority-class", "Priority class", "text", { rare, half }),
      { ...namespace, half },
    ],
  },
  pending: {
    title: "Pending pods",
    lead: "Why are they waiting, and would they fit now?",
    verb: "Explain",
    fields: [
      field("pod", "", "Only this pod", "text", { placeholder: "namespace/name" }),
      { ...namespace, rare: false },
    ],
  },
  scale: {
    title: "Scale",
    lead: "Can a workload have more replicas? With no number, it doubles.",
    verb: "Simulate",
    fields: [
      field("workload", "", "Workload", "text", { offers: "workloads" }),
      field("add", "--add", "Add", "number", { half }),
      field("replicas", "--replicas", "Or scale to", "number", { half }),
      field("max", "--max", "Or as many as fit", "switch"),
      namespace,
    ],
  },
  drain: {
    title: "Drain",
    lead: "Would kubectl drain finish, and what would become of the pods?",
    verb: "Simulate drain",
    fields: [
      field("nodes", "", "Nodes", "words", { offers: "nodes", hint: "In the order in which to drain them." }),
      selector("Or nodes with these labels"),
      field("timeout", "--timeout", "Timeout, seconds", "seconds", { half }),
      field("gracePeriod", "--grace-period", "Grace period, seconds", "number", { half }),
      field("podSelector", "--pod-selector", "Only pods with these labels", "text", { rare }),
      failOn,
      field("disableEviction", "--disable-eviction", "Delete pods, whatever their PDBs say", "switch", { rare }),
    ],
  },
  outage: {
    title: "Outage",
    lead: "What is down at once, what comes back, and what never does?",
    verb: "Simulate outage",
    fields: [
      field("zones", "--zone", "Zones", "words", { offers: "zones" }),
      field("nodes", "", "Nodes", "words", { offers: "nodes" }),
      selector("Nodes with these labels"),
      nodesDeleted,
      failOn,
      field("storageDomains", "--storage-domain", "Storage domains", "words", { offers: "storageDomains", rare }),
      field("storageOwners", "--storage-owner", "Storage owners", "words", { rare }),
    ],
  },
  upgrade: {
    title: "Upgrade",
    lead: "Replace a pool's nodes, or every worker, and see where it would stick.",
    verb: "Simulate upgrade",
    fields: [
      field("pool", "--pool", "Pool", "text", { offers: "pools", placeholder: "every worker", half }),
      field("provider", "--provider", "At the pace of", "choice", {
        choices: [
          ["", "Default"],
          ["eks", "EKS"],
          ["gke", "GKE"],
          ["aks", "AKS"],
          ["karpenter", "Karpenter"],
          ["kured", "kured"],
        ],
        half,
      }),
      field("maxSurge", "--max-surge", "Max surge", "count", { placeholder: "1, or 25%", half }),
      field("maxUnavailable", "--max-unavailable", "Max unavailable", "count", { placeholder: "0", half }),
      field("to", "--to", "New shape", "text", { offers: "instanceTypes", placeholder: "the same as the old" }),
      selector("Nodes with these labels", { rare }),
      failOn,
      field("drainTimeout", "--drain-timeout", "Drain timeout, seconds", "seconds", { rare, half }),
      field("bootTime", "--boot-time", "Boot time, seconds", "seconds", { rare, half }),
      field("onTimeout", "--on-timeout", "On a timeout", "choice", {
        choices: [
          ["", "As the provider does"],
          ["fail", "Fail"],
          ["force", "Kill the pods and go on"],
        ],
        rare,
      }),
    ],
  },
  consolidate: {
    title: "Removable nodes",
    lead: "Which nodes could go, together, and what keeps the others?",
    verb: "Plan",
    fields: [
      field("autoscaler", "--autoscaler", "Also by the rules of", "choice", {
        choices: [
          ["", "The cluster's own, if any"],
          ["cluster-autoscaler", "cluster-autoscaler"],
          ["karpenter", "Karpenter"],
        ],
      }),
      field("nodes", "", "Only these nodes", "words", { offers: "nodes" }),
      selector("Or nodes with these labels"),
      field("prices", "--prices", "Hourly prices", "file", {
        placeholder: "prices.csv",
        hint: "Lines such as m5.2xlarge,0.384",
      }),
      field("utilizationThreshold", "--utilization-threshold", "Utilization threshold", "number", {
        placeholder: "0.5",
        rare,
      }),
    ],
  },
  audit: {
    title: "Audit",
    lead: "Try every drain, node loss and zone loss, and rank the workloads at risk.",
    verb: "Audit",
    fields: [selector("Only nodes with these labels"), nodesDeleted],
  },
  volume: {
    title: "Storage",
    lead: "Where would a claim be provisioned, and which nodes could use it? Leave it empty for what can reach what.",
    verb: "Ask",
    fields: [
      field("class", "--class", "Storage class", "text", { half }),
      field("size", "--size", "Size", "text", { placeholder: "10Gi", half }),
      field("node", "--node", "Its pod's node", "text", { offers: "nodes" }),
      field("claim", "", "Or an existing claim", "text", { placeholder: "namespace/name" }),
      field("manifest", "-f", "Or a manifest", "file", { placeholder: "claim.yaml" }),
      field("cloneOf", "--clone-of", "Clone of", "text", { rare, half }),
      field("restoreFrom", "--restore-from", "Restored from", "text", { rare, half }),
      namespace,
    ],
  },
  apply: {
    title: "Apply",
    lead: "What would this render do to the cluster? Nothing is really applied.",
    verb: "Simulate rollout",
    fields: [
      field("manifest", "-f", "Manifests", "file", { placeholder: "render.yaml" }),
      field("restart", "--restart", "Or restart a workload", "words", { offers: "workloads" }),
      failOn,
      field("neverReady", "--never-ready", "It is a bad release, whose pods never turn Ready", "switch", { rare }),
      field("duringDrain", "--during-drain", "While this node drains", "words", { offers: "nodes", rare }),
      namespace,
    ],
  },
  check: {
    title: "Check",
    lead: "Find PDBs and spread constraints that only look like protection. Leave it empty to check the cluster.",
    verb: "Check",
    fields: [field("manifest", "", "Manifests", "file", { placeholder: "render.yaml" }), namespace],
  },
  traffic: {
    title: "Traffic",
    lead: "Would users notice when a pod stops?",
    verb: "Predict",
    fields: [
      field("workload", "", "Workload", "text", { offers: "workloads", placeholder: "every one that serves" }),
      namespace,
    ],
  },
};

/** Fields that a result's own controls set. */
const COMMON_FIELDS: Field[] = [
  field("addNodes", "--add-nodes", "Added nodes", "lines"),
  field("with", "--with", "Edits", "file", { placeholder: "edits.yaml" }),
  field("maxSize", "--max-size", "Maximum sizes", "words"),
  field("trials", "--trials", "Trials", "number"),
  field("seed", "--seed", "Seed", "number"),
  field("accept", "--accept", "Accepted unknowns", "words"),
];

/** Those that would do nothing in a question, and that its command refuses. */
const IDLE_FIELDS: Partial<Record<QuestionName, string[]>> = {
  fit: ["trials", "seed"],
  traffic: ["trials", "seed"],
  volume: ["trials", "seed", "maxSize"],
};

export function commonFields(question: QuestionName): Field[] {
  return COMMON_FIELDS.filter(({ name }) => !IDLE_FIELDS[question]?.includes(name));
}

export function isQuestion(name: string): name is QuestionName {
  return Object.hasOwn(QUESTIONS, name);
}
