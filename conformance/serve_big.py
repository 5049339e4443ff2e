#!/usr/bin/env python3
"""Load a generated cluster into a real API server, print its kubeconfig, and keep it up until interrupted."""

from __future__ import annotations

import argparse
import json
import re
import signal
import ssl
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from random import Random

from big_cluster import Builder, filled
from controlplane import ControlPlane, free_port


def load(plane: ControlPlane, nodes: int, seed: int, statuses: bool) -> list[dict]:
    """Returns one pod of each Deployment."""
    uids: dict[str, str] = {}
    samples = []

    def create(text: str) -> None:
        item = json.loads(text)
        if not statuses and item["kind"] == "Pod":
            del item["status"]
        for owner in item["metadata"].get("ownerReferences", []):
            owner["uid"] = uids[owner["uid"]]
        uids[item["metadata"].pop("uid")] = plane.create(item)["metadata"]["uid"]

    with ThreadPoolExecutor(6) as pool:
        for item, copies in Builder(nodes, seed).batches():
            list(pool.map(create, filled(json.dumps(item), copies)))
            if item["kind"] == "Pod" and item["metadata"]["ownerReferences"][0]["kind"] == "ReplicaSet":
                samples.append(item)
    return samples


def time_scheduler(plane: ControlPlane, samples: list[dict], count: int, percentage: int) -> float:
    """Seconds a pod by kube-scheduler's own clock: filtering and scoring, without binding."""
    port = free_port()
    plane.start_scheduler(
        f"--secure-port={port}",
        "--bind-address=127.0.0.1",
        f"--cert-dir={plane.dir}/scheduler",
        "--authorization-always-allow-paths=/metrics",
        percentageOfNodesToScore=percentage,
    )

    def clock() -> tuple[float, float]:
        try:
            context = ssl.create_default_context(cafile=plane.dir / "scheduler/kube-scheduler.crt")
            text = urllib.request.urlopen(f"https://127.0.0.1:{port}/metrics", context=context).read().decode()
        except OSError:
            return 0, 0
        found = dict(
            re.findall(r"^scheduler_scheduling_algorithm_duration_seconds_(sum|count) (\S+)", text, re.MULTILINE)
        )
        return float(found.get("sum", 0)), float(found.get("count", 0))

    def schedule(batch: str, pods: list[dict]) -> tuple[float, float]:
        target = clock()[1] + len(pods)
        for i, pod in enumerate(pods):
            plane.create(
                {
                    "kind": "Pod",
                    "spec": {k: v for k, v in pod["spec"].items() if k != "nodeName"},
                    "metadata": {
                        "name": f"timed-{percentage}-{batch}-{i}",
                        **{k: pod["metadata"][k] for k in ("namespace", "labels", "ownerReferences")},
                    },
                }
            )
        while (now := clock())[1] < target:
            time.sleep(2)
        return now

    r = Random(0)
    warm = schedule("warm", r.choices(samples, k=20))
    done = schedule("run", r.choices(samples, k=count))
    plane.stop("kube-scheduler")
    return (done[0] - warm[0]) / (done[1] - warm[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nodes", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-status", action="store_true", help="leave pods' status unwritten; loads twice as fast")
    parser.add_argument(
        "--time-scheduler", type=int, metavar="PODS", help="first time kube-scheduler on this many new pods"
    )
    args = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with ControlPlane() as plane:
        samples = load(plane, args.nodes, args.seed, not args.no_status)
        for percentage, label in [(100, "every node scored"), (0, "default sampling")] if args.time_scheduler else []:
            seconds = time_scheduler(plane, samples, args.time_scheduler, percentage)
            print(f"kube-scheduler, {label}: {1000 * seconds:.2f} ms a pod", flush=True)
        print(plane.kubeconfig, flush=True)
        signal.pause()


if __name__ == "__main__":
    main()
