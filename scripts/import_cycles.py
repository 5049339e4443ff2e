#!/usr/bin/env python3
"""Fails if a folder of a crate is part of a circle of imports. Files of one folder may import each other."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]


def expand(tree: str) -> list[str]:
    """The paths of a `use` tree such as `a::{b, c}`."""
    tree = re.sub(r"\s+as\s+\w+|\s+", "", tree)
    while group := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        paths = ",".join(group[1] + name for name in group[2].split(",") if name)
        tree = tree[: group.start()] + paths + tree[group.end() :]
    return tree.split(",")


class Crate:
    def __init__(self, source: Path) -> None:
        self.code: dict[Module, str] = {}
        for file in source.rglob("*.rs"):
            parts = file.relative_to(source).with_suffix("").parts
            module = parts[:-1] if parts[-1] in ("mod", "lib", "main") else parts
            self.code[module] = re.sub(r"//.*", "", file.read_text().split("#[cfg(test)]\nmod tests")[0])
        self.exports = {
            (*module, path[-1]): path
            for module in self.code
            for path in self.paths(module, r"(?m)^pub(?:\(\w+\))? use ([^;]*);")
        }

    def paths(self, module: Module, pattern: str) -> Iterator[Module]:
        """The paths into this crate that the pattern finds, from the crate's root."""
        for tree in re.findall(pattern, self.code[module]):
            for path in expand(tree):
                first, *rest = parts = path.split("::")
                if first in ("crate", "self"):
                    yield (*(module if first == "self" else ()), *rest)
                elif ups := parts.count("super"):
                    yield (*module[: max(len(module) - ups, 0)], *parts[ups:])
                elif (*module, first) in self.code:
                    yield (*module, *parts)

    def home(self, path: Module) -> Module:
        """The module that defines an item, past any re-exports."""
        depth = max(depth for depth in range(len(path) + 1) if path[:depth] in self.code)
        export = self.exports.get(path[: depth + 1], path)
        return path[:depth] if export == path else self.home(export)

    def imports(self) -> dict[Module, set[Module]]:
        """What each file or folder imports of those beside it."""
        graph = defaultdict(set)
        for module in self.code:
            for pattern in (r"\buse ([^;]*);", r"\b(?:crate|super)(?:::\w+)+(?![\w:{])"):
                for home in map(self.home, self.paths(module, pattern)):
                    shared = next((i for i, (a, b) in enumerate(zip(module, home, strict=False)) if a != b), None)
                    if shared is not None:
                        graph[module[: shared + 1]].add(home[: shared + 1])
        return graph

    def circles(self) -> Iterator[list[Module]]:
        graph = self.imports()
        for folder in sorted({module[:-1] for module in self.code} & set(graph)):
            routes = [[folder]]
            seen: set[Module] = set()
            for route in routes:
                for step in sorted(graph[route[-1]] - seen):
                    seen.add(step)
                    routes.append([*route, step])
                    if step == folder:
                        yield routes[-1]


def main() -> int:
    circles = [
        f"{source}: {' -> '.join('/'.join(module) for module in circle)}"
        for source in sorted(Path(sys.argv[1]).glob("*/src"))
        for circle in Crate(source).circles()
    ]
    for circle in circles:
        print(circle)
    return 1 if circles else 0


if __name__ == "__main__":
    sys.exit(main())
