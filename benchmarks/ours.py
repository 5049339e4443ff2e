"""Our two programs, and the sizes and seeds that they are measured at."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

from big_cluster import node_name
from inputs import Input
from measure import Cost, Times, require, run, verdict

MIN_NODES = 15  # one of each pool in each zone


@dataclass(frozen=True)
class Loaded:
    """What `whatif-bench` printed, by piece of work."""

    lines: dict[str, dict]
    cost: Cost

    def __getitem__(self, work: str) -> Times:
        return Times(**self.lines[work])


@dataclass(frozen=True)
class Setup:
    programs: Path
    cache: Path
    nodes: int
    seeds: list[int]
    limit: float

    @property
    def whatif(self) -> Path:
        return self.programs / "whatif"

    def cluster(self, scale: float = 1, form: str = "json", variant: str | None = None) -> Input:
        """With the first seed."""
        return Input(max(MIN_NODES, round(self.nodes * scale)), self.seeds[0], form, variant)

    @property
    def clusters(self) -> list[Input]:
        return [Input(self.nodes, seed) for seed in self.seeds]

    def answer(self, *arguments: str | Path, runs: int = 1) -> tuple[Cost, dict]:
        """The median run of the whole command. There are fewer runs if they reach the time limit."""
        costs: list[Cost] = []
        while len(costs) < runs and sum(cost.seconds for cost in costs) < self.limit:
            cost, text = run(self.whatif, *arguments, "--output=json", codes=(0, 1, 3))
            answer = verdict(text)
            costs.append(cost)
        return sorted(costs)[len(costs) // 2], answer

    def first_drain(self, source: str, runs: int = 3) -> tuple[Cost, dict]:
        cost, answer = self.answer("drain", node_name(0), source, runs=runs)
        require(answer["pods"], f"the drain with {source} concerns no pod")
        return cost, answer

    def loaded(self, cluster: Input, shape: str, *work: str) -> Loaded:
        program = self.programs / "whatif-bench"
        cost, text = run(program, f"--limit={self.limit}", cluster.file(self.cache), shape, *work)
        return Loaded({line.pop("work"): line for line in map(json.loads, text.splitlines())}, cost)
