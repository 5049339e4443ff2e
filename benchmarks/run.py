"""Measure kube-whatif, and its peers in the same run on the same input. Prints Markdown tables.

The exit code is 1 if a section could not be measured. A missed goal is a figure, not a failure.
"""

from __future__ import annotations

import argparse
import os
import signal
import subprocess
import sys
import time
import traceback
from pathlib import Path

from machine import ROOT, hardware, version
from ours import MIN_NODES, Setup
from report import Goal, heading, paragraph, progress, row, table
from sections import SECTIONS

GOAL_NODES = 5000
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")


def arguments() -> argparse.Namespace:
    listing = "".join(f"\n  {name:14}{section.__doc__}" for name, section in SECTIONS.items())
    parser = argparse.ArgumentParser(
        "scripts/bench",
        description=__doc__,
        epilog=f"sections:{listing}",
        formatter_class=argparse.RawTextHelpFormatter,
    )
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help="all of them by default")
    add("--nodes", type=int, default=GOAL_NODES, help="the size that the others follow from [default: %(default)s]")
    add("--seed", type=int, action="append", help="repeatable; slow work takes only the first [default: 0 and 1]")
    add("--limit", type=float, default=60, metavar="SECONDS", help="for one piece of our work [default: 60]")
    add("--cache", type=Path, default=TARGET / "bench", metavar="DIR", help="where the generated clusters are kept")
    add("--programs", type=Path, metavar="DIR", help="take whatif and whatif-bench from here, and build nothing")
    args = parser.parse_args()
    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"no section {', '.join(sorted(unknown))}: choose from {', '.join(SECTIONS)}")
    if args.nodes < MIN_NODES or args.limit <= 0:
        parser.error(f"--nodes must be {MIN_NODES} or more, and --limit above 0")
    if args.programs and not all((args.programs / name).exists() for name in ("whatif", "whatif-bench")):
        parser.error(f"--programs: {args.programs} must hold whatif and whatif-bench")
    return args


def build() -> Path:
    packages = ["--package=kube-whatif", "--package=whatif-bench"]
    subprocess.run(["cargo", "build", "--release", "--locked", *packages], cwd=ROOT, check=True)
    return TARGET / "release"


def measure(setup: Setup, name: str, goals: list[Goal]) -> bool:
    """Whether the section came to its end. The goals that it reached before a fault are kept."""
    heading(f"{SECTIONS[name].__doc__} (`{name}`)")
    start = time.monotonic()
    try:
        goals.extend(SECTIONS[name](setup) or ())
    except Exception as error:
        traceback.print_exc()
        paragraph(f"**Failed:** {error}")
        return False
    progress(f"{name} took {time.monotonic() - start:.0f} s")
    return True


def main() -> None:
    args = arguments()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the servers are stopped
    setup = Setup(args.programs or build(), args.cache, args.nodes, args.seed or [0, 1], args.limit)
    print(f"kube-whatif {version(setup.whatif)} on {hardware()}. Load average at the start: {os.getloadavg()[0]:.1f}.")
    print(f"{setup.nodes:,} nodes and {setup.cluster().pods:,} pods; seeds: {', '.join(map(str, setup.seeds))}.")
    goals: list[Goal] = []
    failed = [name for name in args.sections or SECTIONS if not measure(setup, name, goals)]
    if goals:
        heading("Goals")
        other_size = f" The goals are meant for {GOAL_NODES:,} nodes." * (setup.nodes != GOAL_NODES)
        paragraph(f"Of several seeds or shapes, the worst is shown.{other_size}")
        table("Work", "Goal", "Measured", "Result")
        for goal in goals:
            row(*goal.cells())
    if failed:
        paragraph(f"**Not measured in full:** {', '.join(failed)}.")
        sys.exit(1)


if __name__ == "__main__":
    main()
