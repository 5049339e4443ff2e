#!/usr/bin/env python3
"""Merge two recordings of the same cases, keeping only the answers that came out the same twice."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path

import recording


def answer(probe: dict) -> dict:
    name = probe["manifest"]["metadata"]["name"]
    return {key: value for key, value in probe.items() if key not in ("manifest", "stored")} | {"name": name}


def agreeing(first: list[dict], second: list[dict]) -> Iterator[dict]:
    again = {case["name"]: case for case in second}
    for case in first:
        twin = again.get(case["name"], {})
        if "probes" in case:
            repeated = [answer(probe) for probe in twin.get("probes", [])]
            kept = [probe for probe in case["probes"] if answer(probe) in repeated]
            dropped, case["probes"] = len(case["probes"]) - len(kept), kept
        else:
            dropped = int(case["outcome"] != twin.get("outcome"))
        if dropped:
            print(f"{case['name']}: {dropped} did not repeat")
        if case.get("probes", not dropped):
            yield case


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("first", "second", "out"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    recording.write(args.out, agreeing(list(recording.read(args.first)), list(recording.read(args.second))))


if __name__ == "__main__":
    main()
