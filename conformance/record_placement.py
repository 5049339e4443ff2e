#!/usr/bin/env python3
"""Record what the real kube-scheduler answers on seeded random clusters."""

from __future__ import annotations

import argparse
import signal
import sys
from pathlib import Path

import recording
from controlplane import ApiError, ControlPlane
from families import FAMILIES
from families.base import Cluster, fixtures
from scheduler_probe import Prober


def link(item: dict, uids: dict[str, str]) -> dict:
    """Fill in the UIDs of the objects that this one names."""
    for reference in item["metadata"].get("ownerReferences", []) + item.get("status", {}).get("reservedFor", []):
        reference["uid"] = uids[reference["name"]]
    return item


def turn(item: dict) -> int:
    """Pods keep their order, which is that of their start times: a host port's fate depends on who came first."""
    if item["kind"] == "Pod":
        return 1
    names_a_pod = "ownerReferences" in item["metadata"] or "reservedFor" in item.get("status", {})
    return 2 if names_a_pod else 0


def build(prober: Prober, cluster: Cluster) -> dict[str, str]:
    """Returns the UIDs by name."""
    plane, uids = prober.plane, dict[str, str]()
    for item in sorted(cluster.objects, key=turn):
        try:
            uids[item["metadata"]["name"]] = plane.create(link(item, uids))["metadata"]["uid"]
        except ApiError as error:
            if item["kind"] != "Pod" or error.status not in (403, 422):
                raise
            plane.delete(item)  # a random pod that the API server refuses
    for item in cluster.terminating:
        plane.delete(item, grace=3600)
    prober.use(cluster.scheduler_config)
    prober.catch_up()
    for pod, node in cluster.nominated:
        try:
            prober.first_attempt(plane.create(link(pod, uids)))
        except ApiError as error:
            if error.status != 422:
                raise
            continue
        plane.set_status(pod, {"nominatedNodeName": node})
    if cluster.nominated:
        prober.catch_up()
    return uids


def restore_allocations(prober: Prober, cluster: Cluster) -> None:
    """A failed attempt makes the scheduler release a claim that nothing uses."""
    claims = [item for item in cluster.objects if item["kind"] == "ResourceClaim" and "status" in item]
    released = [claim for claim in claims if not prober.plane.get(claim)["status"]]
    for claim in released:
        prober.plane.set_status(claim, claim["status"])
    if released:
        prober.catch_up()


def clear(plane: ControlPlane, cluster: Cluster) -> None:
    for item in [pod for pod, _ in cluster.nominated] + cluster.objects[::-1]:
        plane.delete(item)
        if item["metadata"].get("finalizers"):
            plane.patch(item, {"metadata": {"finalizers": None}})


def record(prober: Prober, family: str, seed: int) -> dict:
    cluster = FAMILIES[family](family, seed)
    uids = build(prober, cluster)
    case: dict = {"name": cluster.name, "kubeVersion": prober.version, "cluster": prober.plane.dump()}
    if cluster.scheduler_config:
        case["schedulerConfig"] = cluster.scheduler_config
    case["probes"] = []
    for pod in cluster.probes:
        if answer := prober.ask(link(pod, uids), cluster.preempting):
            case["probes"].append(answer)
        restore_allocations(prober, cluster)
    clear(prober.plane, cluster)
    return case


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a .jsonl.gz file")
    parser.add_argument("seeds", type=recording.seeds, help="such as 1000-1199, or 3,17,20-25")
    parser.add_argument("families", nargs="+", choices=FAMILIES)
    args = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with ControlPlane() as plane:
        for item in fixtures():
            plane.create(item)
        prober = Prober(plane)
        cases = (record(prober, family, seed) for family in args.families for seed in args.seeds)
        recording.write(args.out, (case for case in cases if case["probes"]))


if __name__ == "__main__":
    main()
