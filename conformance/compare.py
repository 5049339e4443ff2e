#!/usr/bin/env python3
"""Put recorded questions to `whatif`, and list where it differs from the real control plane."""

from __future__ import annotations

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kubelet import CRASHES
from recording import read

RECORDED_WITH = "1.34.3"  # unless the case has a `kubeVersion`
Check = tuple[str, object, object]  # what is compared, the real value, ours


def question(case: dict, folder: Path) -> list[str]:
    def file(items: list[dict]) -> str:
        path = folder / "question.json"
        path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}, indent=1))
        return str(path)

    if "probes" in case:
        return ["fit", "-f", file([probe["manifest"] for probe in case["probes"]])]
    ((verb, subject),) = case["action"].items()
    if verb == "apply":
        # Nothing in a manifest says that an image will crash, so whatif is told, as a user would tell it.
        return ["apply", "-f", file(subject), *(["--never-ready"] if CRASHES in json.dumps(subject) else [])]
    if verb == "scale":
        return ["scale", subject[0], "-n", "shop", "--replicas", str(subject[1])]
    return [verb, *subject]


def placement(real: dict, ours: dict) -> Iterator[Check]:
    fitting = {node["name"]: node for node in ours["nodes"] if node["fits"]}
    yield "nodes that fit", real["feasible"], sorted(fitting)
    if "refused" in real:  # by admission, so the scheduler never saw it
        return
    yield "message", real.get("message"), ours["message"]
    if "tally" in real:
        counted = Counter(r["message"] for node in ours["nodes"] for r in node["reasons"] if r["first"])
        yield "reasons", real["tally"], dict(counted)
    if "scores" in real:
        totals = {name: sum(plugins.values()) for name, plugins in real["scores"].items()}
        for name, plugins in real["scores"].items():
            score = fitting[name]["score"]
            yield f"scores of {name}", nonzero(plugins), nonzero(score["plugins"])
            yield f"total of {name}", totals[name], score["total"]
        yield "best nodes", sorted(n for n in totals if totals[n] == max(totals.values())), sorted(ours["best"])
    if "preemption" in real:
        chosen = ours["preemption"]
        yield (
            "preemption",
            real["preemption"],
            chosen and {"node": chosen["node"], "victims": sorted(chosen["victims"])},
        )


def change(case: dict, ours: dict) -> Iterator[Check]:
    real, touched = case["outcome"], {w["workload"]: w for w in ours["workloads"]}
    if "completes" in real:
        yield "completes", real["completes"], ours["completes"]
    if "blocked" in real:
        yield (
            "blocked",
            real["blocked"],
            dict(Counter(p["workload"] for p in ours["pods"] if p["outcome"] == "blocked")),
        )
    if "newNodes" in real:
        yield "new nodes", real["newNodes"], sorted(node["instanceType"] for node in ours["newNodes"])
    for name, counts in real["workloads"].items():
        after = touched.get(name) or case["before"].get(name) or {"ready": 0, "pending": 0}
        yield name, counts, {key: after[key] for key in counts}


def nonzero(scores: dict) -> dict:
    return {plugin: score for plugin, score in scores.items() if score}


def first_difference(checks: Iterator[Check]) -> str | None:
    try:
        return next(
            (f"{what}\n    real: {real}\n    ours: {ours}" for what, real, ours in checks if real != ours), None
        )
    except (KeyError, TypeError) as error:
        return f"the answer does not follow the contract: {error!r}"


def replay(whatif: str, recording: Path, case: dict, root: Path) -> list[str | None]:
    """One entry for each recorded answer: None where we agree."""
    version = case.get("kubeVersion", RECORDED_WITH)
    folder = root / (case["name"] if version == RECORDED_WITH else f"{case['name']}-v{version}")
    folder.mkdir(parents=True, exist_ok=True)
    snapshot = recording.parent / case["snapshot"] if "snapshot" in case else folder / "cluster.json"
    if "cluster" in case:
        snapshot.write_text(json.dumps(case["cluster"]))
    command = [whatif, *question(case, folder), "--snapshot", str(snapshot), "--assume-complete"]
    command += ["--kube-version", version, "-o", "json"]
    if "schedulerConfig" in case:
        config = folder / "scheduler.json"
        config.write_text(json.dumps(case["schedulerConfig"], indent=1))
        command += ["--scheduler-config", str(config)]
    if "instanceTypes" in case:
        types = folder / "types.csv"
        types.write_text(case["instanceTypes"])
        command += ["--instance-types", str(types)]
    real = {key: value for key, value in case.items() if key != "cluster"}
    (folder / "real.json").write_text(json.dumps(real, indent=1))
    (folder / "command").write_text(shlex.join(command) + "\n")
    try:
        run = subprocess.run(command, capture_output=True, text=True, timeout=20)
        if run.returncode not in (0, 1, 3):
            raise ValueError(f"exit {run.returncode}: {run.stderr.strip()[:200]}")
        ours = json.loads(run.stdout)
        if ours["ok"] != (run.returncode == 0):
            raise ValueError("`ok` and the exit code disagree")
        if "probes" not in case:
            found = [(case["name"], first_difference(change(case, ours)))]
        else:
            found = [
                (f"{case['name']} {answer['pod']}", first_difference(placement(probe, answer)))
                for probe, answer in zip(case["probes"], ours["pods"], strict=True)
            ]
    except (OSError, ValueError, KeyError, subprocess.TimeoutExpired) as error:
        found = [(case["name"], f"no answer: {error}")] * len(case.get("probes", [case]))
    return [difference and f"{name}: {difference}" for name, difference in found]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("whatif")
    parser.add_argument("recordings", nargs="+", type=Path)
    parser.add_argument("--only", default="", help="cases whose name contains this")
    parser.add_argument("--keep", type=Path, help="keep each case's files and command in this folder")
    parser.add_argument("--show", type=int, default=10, help="differences to print for each recording")
    args = parser.parse_args()
    agreed = asked = 0
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        for recording in args.recordings:
            jobs = [
                pool.submit(replay, args.whatif, recording, case, args.keep or Path(scratch))
                for case in read(recording)
                if args.only in case["name"]
            ]
            results = [result for job in jobs for result in job.result()]
            for difference in list(dict.fromkeys(filter(None, results)))[: args.show]:
                print(difference)
            print(f"{recording.name}: {results.count(None)} of {len(results)}")
            agreed, asked = agreed + results.count(None), asked + len(results)
    print(f"{agreed} of {asked} answers agree with the real control plane")
    return 0 if agreed == asked > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
