"""Recordings on disk: gzip, with one JSON case a line."""

from __future__ import annotations

import gzip
import json
from collections.abc import Iterable, Iterator
from pathlib import Path


def read(path: Path) -> Iterator[dict]:
    with gzip.open(path, "rt") as lines:
        yield from map(json.loads, lines)


def write(path: Path, cases: Iterable[dict]) -> None:
    """Cases are written as they come, so an interrupted run keeps what it had."""
    with path.open("wb") as file, gzip.GzipFile("", "wb", fileobj=file, mtime=0) as sink:
        for case in cases:
            sink.write(json.dumps(case, separators=(",", ":")).encode() + b"\n")


def seeds(text: str) -> list[int]:
    """`1-3,7` is 1, 2, 3 and 7."""
    ranges = (part.split("-") for part in text.split(","))
    return [seed for ends in ranges for seed in range(int(ends[0]), int(ends[-1]) + 1)]
