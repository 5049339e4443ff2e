"""Work that must grow no faster than its job, as in an incident with many waiting pods."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import run
from ours import Setup
from report import Goal, duration, memory, row, table, times
from scenarios.build import deployment
from well_known import HOST, ZONE


def dump(setup: Setup, nodes: int, others: list[dict]) -> str:
    status = {"allocatable": {"cpu": "16", "memory": "64Gi", "pods": "110"}}
    labels = [{HOST: f"n{at}", ZONE: "abc"[at % 3], "node.kubernetes.io/instance-type": "large"} for at in range(nodes)]
    items = [
        {"apiVersion": "v1", "kind": "Node", "metadata": {"name": it[HOST], "labels": it}, "status": status}
        for it in labels
    ]
    setup.cache.mkdir(parents=True, exist_ok=True)
    path = Path(setup.cache, "growth.json")
    path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items + others}))
    return f"--snapshot={path}"


def waiting_pod(number: int) -> dict:
    container = {"name": "app", "image": "app", "resources": {"requests": {"cpu": f"{6000 + number}m"}}}
    metadata = {"name": f"pod-{number}", "namespace": "default"}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"containers": [container]}}


def growth(setup: Setup) -> Iterator[Goal]:
    """Ten times the pods, on the same nodes"""
    unit = max(setup.nodes // 50, 1)
    web = deployment("web", 0, container={"resources": {"requests": {"cpu": "100m"}}})
    cart = ("scale", "shop/cart", "--demo=shop")
    jobs: dict[str, tuple[int, Callable[[int], tuple[str, ...]]]] = {
        "`pending`, with pods that all differ": (
            3 * unit,
            lambda pods: ("pending", dump(setup, unit, [waiting_pod(at) for at in range(pods)])),
        ),
        "`scale --add-nodes auto`": (5 * unit, lambda pods: (*cart, f"--replicas={pods}", "--add-nodes=auto")),
        "`scale` past all room, with remedies": (50 * unit, lambda pods: (*cart, f"--replicas={pods}")),
        "`scale` where all fit": (
            50 * unit,
            lambda pods: ("scale", "web", f"--replicas={pods}", dump(setup, 10 * unit, [web])),
        ),
    }
    table("Work", "Pods", "Time", "With ten times as many")
    for work, (pods, arguments) in jobs.items():
        small, large = (setup.answer(*arguments(size), "--assume-complete")[0].seconds for size in (pods, 10 * pods))
        row(work, f"{pods:,}", duration(small), duration(large))
        yield Goal(f"Ten times the pods: {work}", [large / small], 15, times)

    manifest = Path(setup.cache, "workloads.json")
    request = {"resources": {"requests": {"cpu": "100m"}}}
    manifest.write_text(json.dumps([deployment(f"app-{at}", 1, container=request) for at in range(30 * unit)]))
    flags = ("-f", manifest, dump(setup, 10 * unit, []), "--assume-complete")
    table(f"{30 * unit:,} workloads on {10 * unit:,} nodes", "Time", "Peak memory")
    costs = {question: run(setup.whatif, question, *flags, codes=(0, 1, 3))[0] for question in ("fit", "apply")}
    for question, cost in costs.items():
        row(f"`{question} -f`", duration(cost.seconds), memory(cost.mebibytes))
    ratio = costs["fit"].mebibytes / costs["apply"].mebibytes
    yield Goal("Memory of `fit -f` for many workloads: more than of `apply`", [ratio], 1.5, times)
