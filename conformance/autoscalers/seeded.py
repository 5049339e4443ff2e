"""Seeded pools, node groups and changes. A seed must always give the same case."""

from __future__ import annotations

import json
import random

from autoscalers.machines import BOOTING, GPU, TYPE, TYPES
from autoscalers.programs import NODE_CLASS, config_map
from scenarios.build import apart, budget, daemon_set, deployment, host_port, priority, spread, tolerates
from well_known import HOST, ZONE

ARCH, TEAM = "kubernetes.io/arch", "example.com/team"
DEDICATED = {"key": "dedicated", "value": "batch", "effect": "NoSchedule"}
PLAIN_TYPES = ["small-2", "medium-4", "large-8", "roomy-4"]


def within(key: str, values: list[str], **more: int) -> dict:
    return {"key": key, "operator": "In", "values": values, **more}


def node_pool(name: str, requirements: list[dict], spec: dict, template: dict, labels: dict) -> dict:
    claim = {"nodeClassRef": NODE_CLASS, "requirements": requirements, **template}
    body = {"template": {"metadata": {"labels": labels}, "spec": claim}, "disruption": {"consolidateAfter": "Never"}}
    return {"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": name}, "spec": body | spec}


def random_pool(rng: random.Random, name: str, is_first: bool) -> dict:
    names = rng.sample(PLAIN_TYPES if is_first else list(TYPES), rng.randint(1, 4))
    fewest = {"minValues": 2} if len(names) > 2 and rng.random() < 0.25 else {}
    zones = ["a", "b", "c"][: rng.choice([1, 2, 3, 3])]
    spec: dict = {"weight": rng.choice([10, 50])} if rng.random() < 0.5 else {}
    if rng.random() < 0.4:
        spec["limits"] = {"cpu": str(rng.choice([8, 12, 16, 24]))}
    template: dict = {"taints": [DEDICATED]} if not is_first and rng.random() < 0.5 else {}
    if rng.random() < 0.2:
        template["startupTaints"] = [{"key": BOOTING, "effect": "NoSchedule"}]
    labels = {TEAM: name} if rng.random() < 0.5 else {}
    return node_pool(name, [within(TYPE, names, **fewest), within(ZONE, zones)], spec, template, labels)


def random_workload(rng: random.Random, app: str) -> dict:
    def affinity(**terms: object) -> dict:
        return {"affinity": {"nodeAffinity": terms}}

    zone = {"matchExpressions": [within(ZONE, [rng.choice("abcd")])]}
    either = {"nodeSelectorTerms": [{"matchExpressions": [within(ARCH, [arch])]} for arch in ("riscv", "amd64")]}
    rules: list[dict] = [
        *[{}] * 4,
        {"nodeSelector": {ARCH: "arm64"}},
        {"nodeSelector": {ZONE: rng.choice("abc")}},
        {"nodeSelector": {TEAM: rng.choice(["general", "second"])}},
        affinity(preferredDuringSchedulingIgnoredDuringExecution=[{"weight": 1, "preference": zone}]),
        affinity(requiredDuringSchedulingIgnoredDuringExecution=either),
        apart(app),
        apart(app, ZONE),
        spread(app, ZONE, nodeTaintsPolicy="Honor"),
        spread(app, HOST, "ScheduleAnyway"),
        host_port(8080),
    ]
    pod = rng.choice(rules) | (tolerates(DEDICATED["key"]) if rng.random() < 0.4 else {})
    resources: dict = {
        "requests": {"cpu": f"{rng.choice([500, 900, 1300, 1800, 2600, 3500, 5000])}m", "memory": "256Mi"}
    }
    if rng.random() < 0.2:
        resources["requests"]["memory"] = f"{rng.choice([5, 9, 20])}Gi"
    if rng.random() < 0.08:
        resources["limits"] = {GPU: "1"}
    pod["container"] = pod.get("container", {}) | {"resources": resources}
    return deployment(app, rng.randint(1, 7), **pod)


def random_change(rng: random.Random, stage: list[dict]) -> dict:
    """Adds the running workloads to the stage. `exact` says that timing does not decide which nodes come."""
    replicas = rng.randint(1, 2)
    stage.append(deployment("web", replicas, cpu=rng.choice(["600m", "1", "1300m"])))
    if rng.random() < 0.4:
        stage.insert(0, daemon_set("agent", cpu=rng.choice(["200m", "500m"]), priorityClassName="system-node-critical"))
    match rng.choice(["apply"] * 6 + ["scale", "scale", "drain"]):
        case "scale":
            return {"action": {"scale": ["deployment/web", replicas + rng.randint(2, 14)]}, "exact": True}
        case "drain":
            stage.append(budget("web", maxUnavailable=1))
            return {"action": {"drain": ["@web"]}, "exact": False}
    return {"action": {"apply": [random_workload(rng, "new")]}, "exact": True}


def karpenter(seed: int) -> dict:
    rng = random.Random(seed)
    pools = [random_pool(rng, name, name == "general") for name in ["general", "second"][: rng.randint(1, 2)]]
    stage: list[dict] = []
    return {"name": f"karpenter-random-{seed}", "pools": pools, "stage": stage} | random_change(rng, stage)


def cluster_autoscaler(seed: int) -> dict:
    rng = random.Random(seed)
    groups = []
    for name, zone in zip(["general", "second", "third"][: rng.randint(1, 3)], "abc", strict=False):
        size, is_first = rng.randint(1, 2), name == "general"
        group = {"name": name, "zone": zone, "size": size, "max": size + rng.choice([0, 1, 2, 9, 9])}
        group["type"] = rng.choice(PLAIN_TYPES[1:] if is_first else [*PLAIN_TYPES, "arm-4"])
        group["taints"] = [DEDICATED] if not is_first and rng.random() < 0.3 else []
        groups.append(group | {"labels": {TEAM: name} if rng.random() < 0.4 else {}})
    expander = rng.choice(["least-waste"] * 3 + ["most-pods,least-waste", "least-nodes,least-waste", "priority"])
    stage: list[dict] = []
    if expander == "priority":
        ranks = zip(rng.sample([10, 20, 30], len(groups)), groups, strict=True)
        text = "".join(f"{rank}: {json.dumps(['.*' + str(group['name']) + '.*'])}\n" for rank, group in ranks)
        stage.append(config_map("kube-system", "cluster-autoscaler-priority-expander", "priorities", text))
    flags = [f"--expander={expander}", *(["--balance-similar-node-groups"] if rng.random() < 0.3 else [])]
    case: dict = {"name": f"ca-random-{seed}", "groups": groups, "flags": flags, "stage": stage}
    case |= random_change(rng, stage)
    if "apply" in case["action"] and rng.random() < 0.1:
        stage.insert(0, priority("spare", rng.choice([-10, -11])))
        case["action"]["apply"][0]["spec"]["template"]["spec"]["priorityClassName"] = "spare"
    return case
