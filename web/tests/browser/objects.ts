/** Small Kubernetes objects, for the tests that bring their own cluster. */

export function node(name: string, labels: Record<string, string> = {}, taints: object[] = []) {
  const room = { cpu: "4", memory: "16Gi", pods: "110" };
  return {
    apiVersion: "v1",
    kind: "Node",
    metadata: { name, labels },
    spec: { taints },
    status: { capacity: room, allocatable: room, conditions: [{ type: "Ready", status: "True" }] },
  };
}

export function pod(name: string, nodeName: string | undefined, cpu: string, metadata: object = {}) {
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, namespace: "default", ...metadata },
    spec: { nodeName, containers: [{ name: "app", image: "app", resources: { requests: { cpu } } }] },
    status: nodeName ? { phase: "Running", conditions: [{ type: "Ready", status: "True" }] } : { phase: "Pending" },
  };
}

export function list(...items: object[]): string {
  return JSON.stringify({ apiVersion: "v1", kind: "List", items });
}

/** A Deployment whose budget selects none of its pods. */
export const RENDER = `apiVersion: apps/v1
kind: Deployment
metadata: {name: blog, namespace: shop}
spec:
  replicas: 3
  selector: {matchLabels: {app: blog}}
  template:
    metadata: {labels: {app: blog}}
    spec:
      containers:
        - name: blog
          image: blog
          env: [{name: PASSWORD, value: hunter2}]
          resources: {requests: {cpu: "1", memory: 1Gi}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: blog, namespace: shop}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: blogg}}}
`;
