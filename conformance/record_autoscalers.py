#!/usr/bin/env python3
"""Record what real Karpenter or cluster-autoscaler does about a seeded change.

It needs KARPENTER_BIN and KARPENTER_CRDS, or CA_BIN: the paths of those programs, built with their kwok providers.
"""

from __future__ import annotations

import argparse
import contextlib
import signal
import sys
import time
from pathlib import Path

import recording
from autoscalers import programs, seeded
from autoscalers.machines import TYPE, TYPES, Machines, table
from controlplane import ApiError, ControlPlane, wait_for
from record_changes import Recorder, record_all

FAMILIES = {"karpenter": seeded.karpenter, "cluster-autoscaler": seeded.cluster_autoscaler}
CONFIG_MAPS = "api/v1/configmaps"
RETRY_SECONDS = 14  # Karpenter looks at a Pending pod again after 10


class AutoscalerRecorder(Recorder):
    def __init__(self, plane: ControlPlane) -> None:
        super().__init__(plane)
        self.machines = Machines(plane)
        self.has_crds = self.is_paused = False
        plane.start_scheduler(podMaxBackoffSeconds=1)
        plane.start_controllers("--node-monitor-period=1s", "--node-monitor-grace-period=3600s")

    def own_objects(self) -> list[dict]:
        """The autoscalers' objects, which a dump of the built-in kinds lacks."""
        paths = {"ConfigMap": CONFIG_MAPS} | (programs.KARPENTER_KINDS if self.has_crds else {})
        lists = ((kind, self.plane.call("GET", f"/{path}")) for kind, path in paths.items())
        found = [{"apiVersion": it["apiVersion"], "kind": kind, **item} for kind, it in lists for item in it["items"]]
        for item in found:
            item["metadata"].pop("managedFields", None)
        names = ("cluster-autoscaler-", "kwok-")
        return [item for item in found if item["kind"] != "ConfigMap" or item["metadata"]["name"].startswith(names)]

    def record(self, scenario: dict) -> dict:
        self.plane.stop(programs.PROCESS)
        self.is_paused = True
        with contextlib.suppress(ApiError):
            for item in self.own_objects():
                self.remove(item)
        self.empty()
        while self.plane.items("Pod"):  # a controller may have made one more
            self.empty()
        if "pools" in scenario:
            if not self.has_crds:
                programs.install_karpenter(self.plane)
                self.has_crds = True
            installed = scenario["pools"] + programs.start_karpenter(self.plane)
        else:
            installed = programs.start_cluster_autoscaler(self.plane, scenario["groups"], scenario["flags"])
        self.is_paused = False
        self.create(installed + scenario["stage"])
        wait_for("every pod to run", lambda: not self.has_pending_pods(), seconds=60, pause=0.5)
        self.settle(2)
        if "groups" in scenario:
            wait_for("the status", lambda: self.status_has(len(self.plane.items("Node")) - 1), pause=0.5)
        return self.act(scenario)

    def status_has(self, nodes: int) -> bool:
        text = "".join(item.get("data", {}).get("status", "") for item in self.own_objects())
        targets = (line.split(":")[1] for line in text.splitlines() if "cloudProviderTarget" in line)
        return sum(map(int, targets)) == nodes

    def act(self, scenario: dict) -> dict:
        cluster, before = self.plane.dump(), self.census(set())
        cluster["items"] += [item for item in self.own_objects() if not item["metadata"]["name"].startswith("kwok-")]
        old = {node["metadata"]["name"] for node in self.plane.items("Node")}
        ((verb, subject),) = scenario["action"].items()
        if verb == "drain":  # Karpenter names its nodes at random
            web = (pod for pod in self.plane.items("Pod") if pod["metadata"]["labels"]["app"] == "web")
            subject = [next(web)["spec"]["nodeName"]]
        else:  # so that it sees all the new pods at once, however busy this machine is
            self.plane.processes[programs.PROCESS].send_signal(signal.SIGSTOP)
            self.is_paused = True
        outcome = getattr(self, verb)(subject)
        outcome["workloads"] = self.census(set(before))
        if scenario["exact"]:
            new = (node["metadata"] for node in self.plane.items("Node") if node["metadata"]["name"] not in old)
            outcome["newNodes"] = sorted(meta["labels"][TYPE] for meta in new)
        self.plane.check_running()
        case = {"name": scenario["name"], "kubeVersion": self.plane.version(), "cluster": cluster}
        case |= {"action": {verb: subject}, "before": before, "outcome": outcome}
        return case | ({"instanceTypes": table(TYPES)} if "pools" in scenario else {})

    def has_pending_pods(self) -> bool:
        return any("nodeName" not in pod["spec"] for pod in self.kubelet.pods.copy().values())

    def kubectl_drain(self, nodes: list[str]) -> bool:
        succeeded = self.plane.kubectl("drain", *nodes, "--ignore-daemonsets", "--timeout=45s").returncode == 0
        self.settle(2)
        return succeeded

    def settle(self, quiet: float) -> None:
        """Also waits for machines to boot, and for the autoscaler to have tried every Pending pod again."""
        super().settle(min(quiet, 2))
        if self.is_paused:
            self.plane.processes[programs.PROCESS].send_signal(signal.SIGCONT)
            self.is_paused = False
        began = time.monotonic()

        def at_rest() -> bool:
            last = max(began, self.machines.changed_at, self.kubelet.changed_at)
            return time.monotonic() - last > (RETRY_SECONDS if self.has_pending_pods() else 2)

        wait_for("the autoscaler", at_rest, seconds=180, pause=0.3)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a .jsonl.gz file")
    parser.add_argument("seeds", type=recording.seeds, help="such as 0-99")
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("--jobs", type=int, default=4, help="control planes to run at once; they mostly wait")
    args = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    cases = record_all([FAMILIES[args.family](seed) for seed in args.seeds], args.jobs, AutoscalerRecorder)
    recording.write(args.out, cases)
    return int(len(cases) < len(args.seeds))


if __name__ == "__main__":
    sys.exit(main())
