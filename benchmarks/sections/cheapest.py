"""What `consolidate` leaves, beside the exact optimum, on small random clusters."""

from __future__ import annotations

import json
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from machine import ROOT, install
from measure import require
from ours import Setup
from report import Goal, row, table
from scenarios.build import deployment
from well_known import HOST, ZONE

CLUSTERS = 30  # for each seed
# Millicores, MiB and the price of an hour.
TYPES = {
    "general-4": (4000, 16384, 0.192),
    "general-8": (8000, 32768, 0.384),
    "compute-8": (8000, 16384, 0.34),
    "memory-4": (4000, 32768, 0.252),
}
MARGINS = {"none": "None", "node": "Any node", "zone": "Any zone"}


def percent(share: float) -> str:
    return f"{share:.1%}"


class Sample:
    """6 to 12 nodes of up to three types in three zones, a quarter to a half full, with pods of five shapes."""

    def __init__(self, seed: int) -> None:
        rng = random.Random(seed)
        types = rng.sample(sorted(TYPES), rng.randint(1, 3))
        self.types = [rng.choice(types) for _ in range(rng.randint(6, 12))]
        self.zones = ["abc"[at % 3] for at in range(len(self.types))]
        self.shapes = [[rng.choice((250, 500, 1000, 1500)), rng.choice((512, 1024, 2048, 4096))] for _ in range(5)]
        self.pods = [[0] * len(self.shapes) for _ in self.types]
        fill = rng.uniform(0.25, 0.5)
        for kind, pods in zip(self.types, self.pods, strict=True):
            free = [size * min(1, fill * rng.uniform(0.5, 1.8)) for size in TYPES[kind][:2]]
            for shape in (rng.randrange(len(self.shapes)) for _ in range(20)):
                left = [room - size for room, size in zip(free, self.shapes[shape], strict=True)]
                if min(left) >= 0:
                    free, pods[shape] = left, pods[shape] + 1

    def problem(self, margin: str) -> dict:
        nodes = [
            {"room": TYPES[kind][:2], "price": TYPES[kind][2], "pods": pods}
            for kind, pods in zip(self.types, self.pods, strict=True)
        ]
        by_zone = [[at for at, own in enumerate(self.zones) if own == zone] for zone in "abc"]
        losses = {"none": [], "node": [[at] for at in range(len(nodes))], "zone": by_zone}
        return {"nodes": nodes, "shapes": self.shapes, "losses": losses[margin]}

    def objects(self) -> Iterator[dict]:
        ready = [{"type": "Ready", "status": "True"}]
        for at, (kind, zone) in enumerate(zip(self.types, self.zones, strict=True)):
            labels = {HOST: f"n{at}", ZONE: zone, "node.kubernetes.io/instance-type": kind}
            room = {"cpu": f"{TYPES[kind][0]}m", "memory": f"{TYPES[kind][1]}Mi", "pods": "110"}
            status = {"allocatable": room, "conditions": ready}
            yield {
                "apiVersion": "v1",
                "kind": "Node",
                "metadata": {"name": f"n{at}", "labels": labels},
                "status": status,
            }
        for shape, (cpu, memory) in enumerate(self.shapes):
            app, homes = f"app-{shape}", [at for at, pods in enumerate(self.pods) for _ in range(pods[shape])]
            requests = {"cpu": f"{cpu}m", "memory": f"{memory}Mi"}
            owner = deployment(app, len(homes), container={"resources": {"requests": requests}})
            owner["kind"], template = "ReplicaSet", owner["spec"]["template"]
            owner["spec"].pop("strategy", None)
            yield owner
            reference = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": app, "controller": True}
            for number, home in enumerate(homes):
                own = {"name": f"{app}-{number}", "ownerReferences": [reference]}
                yield {
                    "apiVersion": "v1",
                    "kind": "Pod",
                    "metadata": owner["metadata"] | template["metadata"] | own,
                    "spec": template["spec"] | {"nodeName": f"n{home}"},
                    "status": {"phase": "Running", "conditions": ready},
                }


def optima(python: Path, problems: list[dict]) -> list[float | None]:
    lines = "".join(json.dumps(problem) + "\n" for problem in problems)
    solver = [python, ROOT / "benchmarks/optimum.py"]
    solved = subprocess.run(solver, input=lines, stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in solved.stdout.splitlines()]


def cheapest(setup: Setup) -> Iterator[Goal]:
    """The plan of `consolidate`, beside an exact solver"""
    python = install("highs") / "bin/python"
    samples = [Sample(CLUSTERS * seed + number) for seed in setup.seeds for number in range(CLUSTERS)]
    setup.cache.mkdir(parents=True, exist_ok=True)
    dump, prices = setup.cache / "cheapest.json", setup.cache / "cheapest.csv"
    prices.write_text("".join(f"{name},{price}\n" for name, (_, _, price) in TYPES.items()))
    table(
        "Margin", "Clusters", "At the optimum", "Above it, on average", "At worst", "Lower bound below it, on average"
    )
    for margin, title in MARGINS.items():
        excesses, slacks = [], []
        for sample, optimum in zip(samples, optima(python, [it.problem(margin) for it in samples]), strict=True):
            dump.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": list(sample.objects())}))
            flags = ("--snapshot", dump, "--prices", prices, "--survive", margin, "--assume-complete")
            _, answer = setup.answer("consolidate", *flags)
            # Even all its nodes do not give that margin, so there is no plan to compare.
            if answer["verdict"] == "no":
                continue
            require(optimum, f"the margin {margin} is promised where the solver finds that it cannot be had")
            assert optimum
            cost = sum(TYPES[kind][2] for kind in sample.types) + answer["cost"]["hourly"]
            bound = answer["lowerBound"]["monthly"] / 730
            require(bound - 1e-4 <= optimum <= cost + 1e-6, f"the optimum {optimum} is not from {bound} to {cost}")
            excesses.append(max(0, cost / optimum - 1))
            slacks.append(1 - bound / optimum)
        exact = sum(excess < 1e-6 for excess in excesses)
        row(title, len(excesses), exact, *map(percent, (mean(excesses), max(excesses), mean(slacks))))
        yield Goal(f"A plan above the optimum, with the margin `{margin}`", [mean(excesses)], 0.05, percent)
