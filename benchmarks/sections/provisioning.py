"""Finding nodes for Pending pods, beside real Karpenter on the same pods and the same instance types."""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import random
import re
import statistics
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import etcd
from autoscalers import machines, programs, seeded
from controlplane import ControlPlane, free_port, wait_for
from machine import install_kubernetes
from measure import require, run, verdict
from ours import Setup
from report import Goal, duration, paragraph, progress, row, table, times
from scenarios.build import bare_pod, spread
from well_known import HOST, ZONE

REPLICAS = 50
METRIC = re.compile(r'^karpenter_scheduler_scheduling_duration_seconds_sum\{controller="provisioner"\} (\S+)', re.M)
UNSCHEDULABLE = {
    "phase": "Pending",
    "conditions": [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}],
}


def instance_types() -> dict[str, machines.InstanceType]:
    """700 of them: 10 sizes, 5 ratios of memory to CPU, 2 architectures and 7 generations."""
    axes = itertools.product((2, 4, 8, 12, 16, 24, 32, 48, 64, 96), (1, 2, 4, 8, 16), ("amd64", "arm64"), range(7))
    return {
        f"g{generation}-{arch}-{cpu}x{ratio}": machines.InstanceType(
            cpu, cpu * ratio, 0, arch, round(cpu * (0.03 + ratio * 0.004) * (1 + generation / 50 + len(arch) / 99), 4)
        )
        for cpu, ratio, arch, generation in axes
    }


def pending_pods(count: int) -> Iterator[dict]:
    """Apps of 50 pods. A third are spread over zones, and a sixth over nodes."""
    rng = random.Random(0)
    for number in range(max(1, count // REPLICAS)):
        app, key = f"app-{number}", (ZONE, None, None, ZONE, None, HOST)[number % 6]
        requests = {"cpu": f"{rng.choice((100, 250, 500, 1000, 1500))}m", "memory": f"{rng.choice((128, 512, 2048))}Mi"}
        options = {"container": {"resources": {"requests": requests}}, **(spread(app, key) if key else {})}
        for replica in range(REPLICAS):
            yield bare_pod(f"{app}-{replica}", app, **options) | {"status": UNSCHEDULABLE}


def scheduling_seconds(port: int) -> float:
    """By Karpenter's own metric, once its first batch is done."""
    found: list[str] = []

    def is_done() -> bool:
        with contextlib.suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/metrics") as response:
            found.extend(METRIC.findall(response.read().decode()))
        return bool(found)

    wait_for("Karpenter's first batch", is_done, seconds=600, pause=0.5)
    return float(found[0])


def provisioning(setup: Setup) -> Iterator[Goal]:
    """Nodes for Pending pods, beside Karpenter; needs KARPENTER_BIN and KARPENTER_CRDS"""
    if "KARPENTER_BIN" not in os.environ:
        paragraph("Not measured: KARPENTER_BIN is not set.")
        return
    install_kubernetes()
    types, pods, port = instance_types(), list(pending_pods(2 * setup.nodes)), free_port()
    pool = seeded.node_pool("general", [seeded.within(ZONE, ["a", "b", "c"])], {}, {}, {})
    dump, catalogue = setup.cache / "provisioning.json", setup.cache / "provisioning.csv"
    setup.cache.mkdir(parents=True, exist_ok=True)
    with ControlPlane(*etcd.APISERVER_FLAGS) as plane:
        programs.install_karpenter(plane)
        progress("creating pods")
        plane.create({"kind": "Namespace", "metadata": {"name": "shop"}})
        with ThreadPoolExecutor(6) as threads:
            list(threads.map(plane.create, pods))
        home, _ = programs.as_installed("karpenter", "", [])
        plane.create(home)
        cluster = plane.dump()
        cluster["items"].append(plane.create(pool))
        progress("running Karpenter")
        programs.start_karpenter(plane, types, port)
        peer = scheduling_seconds(port)
    dump.write_text(json.dumps(cluster))
    catalogue.write_text(machines.table(types))
    flags = ("--snapshot", dump, "--instance-types", catalogue, "--assume-complete", "--no-remedies", "-o", "json")
    runs = [run(setup.whatif, "pending", *flags, codes=(0, 1, 3)) for _ in range(3)]
    answer, ours = verdict(runs[0][1]), statistics.median(cost.seconds for cost, _ in runs)
    placed = sum(pod["outcome"] == "placed" for pod in answer["pods"])
    require(placed == len(pods), f"only {placed} pods got a node: {answer['headline']}")
    table("Program", "What is timed", "Pods", "Instance types", "Time")
    row("Karpenter", "Its first batch, by its own metric", f"{len(pods):,}", str(len(types)), duration(peer))
    whole = f"All of `whatif pending`, which adds {len(answer['newNodes']):,} nodes"
    row("kube-whatif", whole, f"{len(pods):,}", str(len(types)), duration(ours))
    yield Goal("Nodes for Pending pods", [ours], 1, duration)
    yield Goal("The same: faster than Karpenter", [peer / ours], 20, times, is_floor=True)
