"""Measure kube-whatif, and its peers in the same run on the same input. Prints Markdown tables."""

from __future__ import annotations

import argparse
import json
import tempfile
from collections.abc import Callable
from pathlib import Path

from big_cluster import Builder, yaml_lines
from controlplane import ControlPlane
from measure import FIRST_NODE, ROOT, Setup, duration, median, row, run, table
from rig import nginx
from serve_big import load, time_scheduler

SHAPES = ["plain", "distinct", "repelling", "giant", "full"]


def warm(setup: Setup) -> None:
    """A placement, a fit and a drain on the cluster in memory, and on its awkward shapes."""
    table("Shape", "Place a pod (mean)", "Fit (median, p95)", "Drain (median, p95)", "Peak memory")
    for shape in SHAPES:
        times = setup.warm(shape, "place", "fit", "drain")
        spans = [f"{duration(times[work]['median'])}, {duration(times[work]['p95'])}" for work in ("fit", "drain")]
        row(shape, duration(times["place"]["mean"]), *spans, f"{times['peak']['mebibytes']:,.0f} MiB")


def fleet(setup: Setup) -> None:
    """The questions about every node, on the cluster in memory."""
    table("Question", "After loading", "Peak memory")
    for question in ("consolidate", "audit", "upgrade"):
        times = setup.warm("plain", question)
        row(question, duration(times[question]["mean"]), f"{times['peak']['mebibytes']:,.0f} MiB")


def cold(setup: Setup) -> None:
    """Reading a file and answering a drain, beside jq counting the same file's items."""
    snapshot = setup.cache / "snapshot.json.zst"
    run([setup.whatif, "snapshot", str(snapshot), "--snapshot", str(setup.dump())])
    jq = run(["jq", ".items | length", str(setup.dump())])
    table("Cold", "Size", "Cost", "Times faster than jq")
    row("jq, on the JSON", "", jq, "")
    for name, path in (("JSON", setup.dump()), ("YAML", setup.dump("yaml")), ("snapshot", snapshot)):
        ours = median([setup.whatif, "drain", FIRST_NODE, "--snapshot", str(path)])
        row(f"drain, from {name}", f"{path.stat().st_size / 1e6:,.0f} MB", ours, f"{jq.seconds / ours.seconds:.1f}")


def live(setup: Setup) -> None:
    """On a real API server: beside kubectl and kube-scheduler. At 5,000 nodes it needs 15 minutes and 12 GiB."""
    with ControlPlane() as plane:
        samples = load(plane, setup.nodes, setup.seed, statuses=True)
        connection = f"--kubeconfig={plane.kubeconfig}"
        kubectl = run([str(plane.bin / "kubectl"), connection, "get", "pods", "-A", "-o", "json"])
        first = run([setup.whatif, "drain", FIRST_NODE, connection])
        scheduler = time_scheduler(plane, samples, 200, 100)
    place = setup.warm("plain", "place")["place"]["mean"]
    table("Live", "Peer", "Ours", "Times faster")
    row("First answer, beside `kubectl get pods -A -o json`", kubectl, first, f"{kubectl.seconds / first.seconds:.1f}")
    row("Place a pod, beside kube-scheduler", duration(scheduler), duration(place), f"{scheduler / place:.0f}")


def check(setup: Setup) -> None:
    """30 rendered charts of five workloads each, with their Services and budgets."""
    folder, builder = setup.cache / "renders", Builder(15, setup.seed)
    folder.mkdir(parents=True, exist_ok=True)
    written = ("Deployment", "StatefulSet", "Service", "PodDisruptionBudget")
    for chart in (f"chart-{i}" for i in range(30)):
        apps = [builder.workload(f"{chart}-{i}", chart, [0, 1, 2], "general", 250, 512) for i in range(5)]
        items = [item for app in apps for item, _ in app if item["kind"] in written]
        lines = [line for item in items for line in ("---", f"# Source: {chart}/templates/all.yaml", *yaml_lines(item))]
        (folder / f"{chart}.yaml").write_text("\n".join(lines) + "\n")
    size = sum(path.stat().st_size for path in folder.iterdir())
    table("Check", "Size", "Whole run")
    row("30 rendered charts", f"{size / 1e3:,.0f} kB", median([setup.whatif, "check", str(folder)], runs=9))


def prove(setup: Setup) -> None:
    """5,000 requests a second for 5 s, beside nginx's own log. `scripts/test traffic` installs nginx."""
    table("Connections", "Sent", "Logged by nginx", "Failed", "p50", "p99", "Longest lag", "Whole run")
    faults = []
    for connections in ("keep-alive", "mixed", "fresh"):
        with tempfile.TemporaryDirectory() as name:
            folder, answer_file = Path(name), Path(name, "answer.json")
            with nginx.serving(folder, "return 200 ok;") as port:
                flags = ["--rate=5000", "--duration=5s", f"--connections={connections}", "--output=json"]
                cost = run([setup.whatif, "prove", f"http://127.0.0.1:{port}", *flags], output=answer_file)
            answer, logged = json.loads(answer_file.read_text()), len(nginx.logged(folder))
        counts = [f"{count:,}" for count in (answer["requests"], logged, answer["failed"])]
        times = [answer["latencyMs"]["p50"] / 1e3, answer["latencyMs"]["p99"] / 1e3, answer["longestLagSeconds"]]
        row(connections, *counts, *map(duration, times), cost)
        if not answer["ok"] or logged != answer["requests"]:
            faults.append(f"{connections}: nginx logged {logged:,}. {answer['headline']} {answer['details']}")
    if faults:
        raise SystemExit("\n".join(faults))


SECTIONS: dict[str, Callable[[Setup], None]] = {
    section.__name__: section for section in (warm, fleet, cold, live, check, prove)
}


def main() -> None:
    listing = "".join(f"\n  {name:8}{section.__doc__}" for name, section in SECTIONS.items())
    parser = argparse.ArgumentParser(
        "scripts/bench",
        description=__doc__,
        epilog=f"sections:{listing}",
        formatter_class=argparse.RawTextHelpFormatter,
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="all of them by default")
    parser.add_argument("--nodes", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, default=ROOT / "target/bench", help="where the generated clusters go")
    parser.add_argument("--programs", type=Path, required=True, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"no section {', '.join(sorted(unknown))}: choose from {', '.join(SECTIONS)}")
    print(f"{args.nodes:,} nodes, {30 * args.nodes:,} pods, seed {args.seed}")
    for name in args.sections or SECTIONS:
        SECTIONS[name](Setup(args.programs, args.cache, args.nodes, args.seed))


if __name__ == "__main__":
    main()
