#!/usr/bin/env python3
"""Record how real controllers, the real scheduler and real kubectl carry out a change."""

from __future__ import annotations

import argparse
import contextlib
import importlib
import json
import signal
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import recording
from controlplane import KINDS, ApiError, ControlPlane, wait_for
from kubelet import Kubelet
from scenarios.build import CONTROL_PLANE
from well_known import HOST

SETS = ("basics", "drains", "scaling", "rollouts", "outages", "upgrades", "random_drains", "hpa")
ROLLS_OUT = ("Deployment", "StatefulSet", "DaemonSet")
DRAIN_FLAGS = ("--ignore-daemonsets", "--delete-emptydir-data", "--force")
EVICTION_RETRY_SECONDS = 5
JOB_BACKOFF_SECONDS = 10


def workload_of(pod: dict) -> str:
    meta = pod["metadata"]
    owners = meta.get("ownerReferences")
    kind, name = (owners[0]["kind"], owners[0]["name"]) if owners else ("Pod", meta["name"])
    if kind == "ReplicaSet" and "pod-template-hash" in meta["labels"]:
        kind, name = "Deployment", name.rsplit("-", 1)[0]
    return f"{meta['namespace']}/{kind}/{name}"


def is_drained(pod: dict) -> bool:
    mirror = "kubernetes.io/config.mirror" in pod["metadata"].get("annotations", {})
    return not mirror and "/DaemonSet/" not in workload_of(pod)


class Recorder:
    """One API server, emptied between scenarios."""

    def __init__(self, plane: ControlPlane) -> None:
        self.plane, self.kubelet = plane, Kubelet(plane)
        plane.create({"kind": "Namespace", "metadata": {"name": "shop"}})

    def record(self, scenario: dict) -> dict:
        action, stages = scenario["action"], scenario["stages"]
        self.start(node_grace=12 if "outage" in action else 3600)
        for stage in stages:
            if "pending" in action and stage is stages[-1]:
                self.plane.stop("kube-scheduler")
            self.create(stage)
        cluster, before = self.plane.dump(), self.census(set())
        ((verb, subject),) = action.items()
        outcome = getattr(self, verb)(subject)
        outcome["workloads"] = self.census(set(before))
        for node in self.plane.items("Node"):
            ready = node["status"]["conditions"][0]["status"] == "True"
            if not ready and node["metadata"]["name"] not in self.kubelet.dead:
                raise TimeoutError("a node missed its heartbeat")
        case = {"name": scenario["name"], "kubeVersion": self.plane.version(), "cluster": cluster}
        return case | {"action": action, "before": before, "outcome": outcome}

    def start(self, node_grace: int) -> None:
        """The controllers start afresh, since the node controller remembers the names of deleted nodes."""
        self.plane.stop("kube-controller-manager")
        self.plane.stop("kube-scheduler")
        self.empty()
        self.kubelet.dead.clear()
        self.plane.start_scheduler(podMaxBackoffSeconds=1)
        self.plane.start_controllers(
            "--node-monitor-period=1s",
            f"--node-monitor-grace-period={node_grace}s",
            "--node-eviction-rate=100",
            "--horizontal-pod-autoscaler-sync-period=2s",
        )

    def empty(self) -> None:
        for kind in reversed([kind for kind in KINDS if kind != "Namespace"]):
            for item in self.plane.items(kind):
                if kind != "Service" and not item["metadata"]["name"].startswith("system-"):
                    self.remove(item)

    def remove(self, item: dict) -> None:
        if item["metadata"].get("finalizers"):
            with contextlib.suppress(ApiError):
                self.plane.patch(item, {"metadata": {"finalizers": None}})
        self.plane.delete(item)

    def create(self, stage: list[dict]) -> None:
        for item in stage:
            if "applied" in item:
                self.plane.kubectl("apply", "-f", "-", stdin=json.dumps(item["applied"])).check_returncode()
            else:
                self.plane.create(item)
        wait_for("the controllers", self.controllers_caught_up, pause=0.5)
        self.settle(2.5)

    def controllers_caught_up(self) -> bool:
        workloads = (item for kind in ROLLS_OUT for item in self.plane.items(kind))
        seen = all(w["status"].get("observedGeneration") == w["metadata"]["generation"] for w in workloads)
        return seen and all(quota["status"] for quota in self.plane.items("ResourceQuota"))

    def settle(self, quiet: float) -> None:
        """Wait until no pod has changed for a while, and none is waiting for the scheduler or its kubelet."""

        def is_waiting(pod: dict) -> bool:
            if node := pod["spec"].get("nodeName"):
                return pod["status"]["phase"] == "Pending" and node not in self.kubelet.dead
            return "kube-scheduler" in self.plane.processes and not pod["status"].get("conditions")

        def at_rest() -> bool:
            self.kubelet.settle(quiet)
            return not any(map(is_waiting, self.plane.items("Pod")))

        wait_for("the pods to settle", at_rest, seconds=180)

    def settle_after_evictions(self) -> None:
        failures = max((job["status"].get("failed", 1) for job in self.plane.items("Job")), default=0)
        self.settle(4 + (JOB_BACKOFF_SECONDS << min(failures - 1, 2) if failures else 0))

    def census(self, names: set[str]) -> dict:
        pods = [pod for pod in self.plane.items("Pod") if "deletionTimestamp" not in pod["metadata"]]
        result = {name: {"ready": 0, "pending": 0} for name in sorted(names | set(map(workload_of, pods)))}
        for pod in pods:
            entry, conditions = result[workload_of(pod)], {c["type"]: c for c in pod["status"].get("conditions", [])}
            entry["ready"] += conditions.get("Ready", {}).get("status") == "True"
            entry["pending"] += "nodeName" not in pod["spec"]
        return result

    def pods_on(self, nodes: list[str]) -> list[dict]:
        return [pod for pod in self.plane.items("Pod") if pod["spec"].get("nodeName") in nodes]

    def kubectl_drain(self, nodes: list[str]) -> bool:
        """The timeout leaves room for every pod to wait its turn."""
        busiest = max(len(self.pods_on([node])) for node in nodes)
        timeout = 16 + (EVICTION_RETRY_SECONDS + 1) * min(busiest, 8)
        succeeded = self.plane.kubectl("drain", *nodes, *DRAIN_FLAGS, f"--timeout={timeout}s").returncode == 0
        self.kubelet.settle(2)
        self.settle_after_evictions()
        return succeeded

    def drain(self, nodes: list[str]) -> dict:
        before = {pod["metadata"]["uid"] for pod in self.pods_on(nodes) if is_drained(pod)}
        completes = self.kubectl_drain(nodes)
        left = Counter(workload_of(pod) for pod in self.pods_on(nodes) if pod["metadata"]["uid"] in before)
        return {"completes": completes, "blocked": dict(left)}

    def upgrade(self, _: list) -> dict:
        """Replace the workers one at a time. A node whose drain fails stays, cordoned, beside its copy."""
        completes = True
        for node in self.plane.items("Node"):
            name, labels = node["metadata"]["name"], node["metadata"]["labels"]
            if CONTROL_PLANE in labels:
                continue
            meta = {"name": f"{name}-new", "labels": labels | {HOST: f"{name}-new"}}
            self.create([{"kind": "Node", "metadata": meta, "spec": node["spec"], "status": node["status"]}])
            if self.kubectl_drain([name]):
                self.plane.delete(node)
                for pod in self.pods_on([name]):  # as the pod garbage collector would
                    self.plane.delete(pod)
                self.settle(3)
            else:
                completes = False
        return {"completes": completes}

    def outage(self, nodes: list[str]) -> dict:
        self.kubelet.dead.update(nodes)

        def noticed() -> bool:
            lost = (node for node in self.plane.items("Node") if node["metadata"]["name"] in nodes)
            return all(node["status"]["conditions"][0]["status"] == "Unknown" for node in lost)

        wait_for("the node controller", noticed, pause=1)
        self.settle(14)  # longer than the taint, and any tolerationSeconds that is meant to run out
        self.settle_after_evictions()
        return {}

    def scale(self, subject: tuple[str, int]) -> dict:
        self.plane.kubectl("scale", "-n", "shop", subject[0], f"--replicas={subject[1]}").check_returncode()
        wait_for("the controllers", self.controllers_caught_up, pause=0.5)
        self.settle(6)
        return {}

    def pending(self, _: list) -> dict:
        """The last stage was created with the scheduler stopped."""
        self.plane.start_scheduler(podMaxBackoffSeconds=1)
        self.settle(6)
        return {}

    def apply(self, objects: list[dict]) -> dict:
        self.plane.kubectl("apply", "-f", "-", stdin="\n".join(map(json.dumps, objects))).check_returncode()
        wait_for("the controllers", self.controllers_caught_up, pause=0.5)
        self.settle(8)
        targets = (f"{o['kind']}/{o['metadata']['name']}" for o in objects if o["kind"] in ROLLS_OUT)
        runs = (self.plane.kubectl("rollout", "status", "-n", "shop", target, "--timeout=6s") for target in targets)
        return {"completes": all(run.returncode == 0 for run in runs)}


def record_all(scenarios: list[dict], jobs: int, recorder: type[Recorder] = Recorder) -> list[dict]:
    """A scenario that fails is reported and left out."""
    local = threading.local()

    def record(scenario: dict) -> dict | None:
        if not hasattr(local, "recorder"):
            local.recorder = recorder(planes.enter_context(ControlPlane("--default-unreachable-toleration-seconds=2")))
        try:
            case = local.recorder.record(scenario)
        except Exception as error:
            print(scenario["name"], "FAILED", error, getattr(error, "stderr", ""), file=sys.stderr, flush=True)
            return None
        print(case["name"], json.dumps(case["outcome"]), flush=True)
        return case

    with contextlib.ExitStack() as planes, ThreadPoolExecutor(jobs) as pool:
        return [case for case in pool.map(record, scenarios) if case]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a .jsonl.gz file")
    parser.add_argument("set", choices=SETS, help="a module of scenarios/")
    parser.add_argument("names", nargs="*", help="only these scenarios")
    parser.add_argument("--jobs", type=int, default=4, help="control planes to run at once; they mostly wait")
    args = parser.parse_intermixed_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    scenarios = {scenario["name"]: scenario for scenario in importlib.import_module(f"scenarios.{args.set}").SCENARIOS}
    if unknown := [name for name in args.names if name not in scenarios]:
        parser.error(f"not in {args.set}: {', '.join(unknown)}")
    chosen = [scenarios[name] for name in args.names or scenarios]
    cases = record_all(chosen, args.jobs)
    recording.write(args.out, cases)
    return int(len(cases) < len(chosen))


if __name__ == "__main__":
    sys.exit(main())
