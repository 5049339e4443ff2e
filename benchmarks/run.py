"""Measure kube-whatif, and its peers in the same run on the same input. Prints Markdown tables."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from pathlib import Path

from controlplane import ControlPlane
from measure import FIRST_NODE, ROOT, Setup, duration, median, row, run, table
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


SECTIONS: dict[str, Callable[[Setup], None]] = {section.__name__: section for section in (warm, fleet, cold, live)}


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
