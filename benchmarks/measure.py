"""Running and timing programs, and the generated clusters that they read."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIRST_NODE = "ip-10-0-0-7.ec2.internal"


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{duration(self.seconds)}, {self.mebibytes:,.0f} MiB"


@dataclass(frozen=True)
class Setup:
    programs: Path
    cache: Path
    nodes: int
    seed: int

    @property
    def whatif(self) -> str:
        return str(self.programs / "whatif")

    def dump(self, extension: str = "json") -> Path:
        """The generated cluster as kubectl prints it, written on first use."""
        path = self.cache / f"{self.nodes}-{self.seed}.{extension}"
        if not path.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(".partial")
            command = [sys.executable, str(ROOT / "conformance/big_cluster.py"), str(self.nodes), f"--seed={self.seed}"]
            with partial.open("wb") as sink:
                subprocess.run(command + ["--yaml"] * (extension == "yaml"), stdout=sink, check=True)
            partial.rename(path)
        return path

    def warm(self, shape: str, *work: str) -> dict[str, dict[str, float]]:
        """The times of each piece of work on the cluster in memory, with the peak memory under `peak`."""
        command = [str(self.programs / "whatif-bench"), str(self.dump()), shape, *work]
        output = self.cache / "warm.jsonl"
        cost = run(command, output=output)
        lines = [json.loads(line) for line in output.read_text().splitlines()]
        return {line["work"]: line for line in lines} | {"peak": {"mebibytes": cost.mebibytes}}


def run(command: list[str], output: Path = Path(os.devnull)) -> Cost:
    """Wall time and peak memory. Exit code 1 is an answer, not a failure."""
    with output.open("wb") as sink:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=sink)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def median(command: list[str], runs: int = 3) -> Cost:
    return sorted((run(command) for _ in range(runs)), key=lambda cost: cost.seconds)[runs // 2]


def duration(seconds: float) -> str:
    scale, unit = next((pair for pair in ((1, "s"), (1e3, "ms")) if seconds * pair[0] >= 1), (1e6, "µs"))
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def table(*headings: str) -> None:
    print()
    row(*headings)
    row(*["---"] * len(headings))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
