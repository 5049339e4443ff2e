"""The commands that read no cluster."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

from big_cluster import Builder, yaml_lines
from machine import install
from measure import require
from ours import MIN_NODES, Setup
from report import duration, row, table
from rig import nginx


def check(setup: Setup) -> None:
    """`check` on 30 rendered charts, each of five workloads with their Services and budgets"""
    builder, written = (
        Builder(MIN_NODES, setup.seeds[0]),
        ("Deployment", "StatefulSet", "Service", "PodDisruptionBudget"),
    )
    with tempfile.TemporaryDirectory() as folder:
        objects = size = 0
        for chart in (f"chart-{i}" for i in range(30)):
            apps = [builder.workload(f"{chart}-{i}", chart, [0, 1, 2], "general", 250, 512) for i in range(5)]
            items = [item for app in apps for item, _ in app if item["kind"] in written]
            source = f"# Source: {chart}/templates/all.yaml"
            lines = [line for item in items for line in ("---", source, *yaml_lines(item))]
            size += Path(folder, f"{chart}.yaml").write_text("\n".join(lines) + "\n")
            objects += len(items)
        cost, _ = setup.answer("check", folder, runs=9)
    table("Objects", "Size", "Whole run")
    row(objects, f"{size / 1e3:,.0f} kB", cost)


def prove(setup: Setup) -> None:
    """`prove` at 5,000 requests a second for 5 s, beside nginx's own log"""
    if not os.environ.get("NGINX_BIN"):
        install("nginx")
    table("Connections", "Sent", "Logged by nginx", "Failed", "p50", "p99", "Longest lag", "Whole run")
    faults = []
    for connections in ("keep-alive", "mixed", "fresh"):
        with tempfile.TemporaryDirectory() as folder:
            with nginx.serving(Path(folder), "return 200 ok;") as port:
                flags = ["--rate=5000", "--duration=5s", f"--connections={connections}"]
                cost, answer = setup.answer("prove", f"http://127.0.0.1:{port}", *flags)
            logged = len(nginx.logged(Path(folder)))
        counts = [f"{count:,}" for count in (answer["requests"], logged, answer["failed"])]
        seconds = [answer["latencyMs"]["p50"] / 1e3, answer["latencyMs"]["p99"] / 1e3, answer["longestLagSeconds"]]
        row(connections, *counts, *map(duration, seconds), cost)
        if not answer["ok"] or logged != answer["requests"]:
            faults.append(f"{connections}: nginx logged {logged:,}. {answer['headline']} {answer['details']}")
    require(not faults, "\n".join(faults))
