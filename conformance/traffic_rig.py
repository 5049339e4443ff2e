#!/usr/bin/env python3
"""Holds what `whatif traffic` predicts against what `whatif prove` measures, on real nginx and gunicorn.

Prints the table of docs/zero-downtime.md, and exits 1 unless requests fail just when and as predicted.
"""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from rig import protocols, stack
from rig.cases import CASES, REGISTRATION_DELAY, REQUEST_TIME, ROUTING_DELAY, Case
from rig.whatif import Answer, ask

# With two pods, each connection to one is idle for 2 s at a time.
QUIET = ["--rate=1", "--duration=8s"]
BUSY = ["--rate=20", "--baseline=1s", "--tail=2s", "--timeout=60s"]
# nginx answers 502 for a request that was cut.
STATUS_OF_SYMPTOM = {"502": "502", "503": "503", "cut": "502"}


@dataclass(frozen=True)
class Result:
    case: Case
    predicted: Answer
    quiet: Answer
    rollout: Answer

    def differences(self) -> list[str]:
        failures = self.predicted["failures"]
        # A failure with no time is one that needs no pod to stop. It may or may not strike during the rollout too.
        anytime = {STATUS_OF_SYMPTOM[failure["symptom"]] for failure in failures if failure["from"] is None}
        timed = {STATUS_OF_SYMPTOM[failure["symptom"]] for failure in failures if failure["from"] is not None}
        is_correct = self.case.name == "correct"
        checks = {
            "the causes are not the case's own": self.predicted["causes"] == ([] if is_correct else [self.case.name]),
            "the verdict is wrong": self.predicted["verdict"] == ("clean" if is_correct else "fails"),
            "the quiet run is not as predicted": set(self.quiet["failures"]) == anytime,
            "the rollout is not as predicted": timed <= set(self.rollout["failures"]) <= timed | anytime,
            "the driver failed": self.rollout["command"]["exitCode"] == 0,
            "the exit code of prove is wrong": (self.quiet["ok"] and self.rollout["ok"]) == is_correct,
        }
        return [f"{self.case.name}: {fault}" for fault, holds in checks.items() if not holds]

    def row(self) -> str:
        predicted = ", ".join(map(prediction, self.predicted["failures"])) or "none"
        return f"| `{self.case.name}` | {predicted} | {measurement(self.quiet)} | {measurement(self.rollout)} |"


def prediction(failure: Answer) -> str:
    start, end = failure["from"], failure["to"]
    when = "at any time" if start is None else "at SIGKILL" if failure["symptom"] == "cut" else f"for {end - start} s"
    return f"{failure['symptom']} {when}"


def measurement(run: Answer) -> str:
    kinds = f" ({', '.join(run['failures'])})" if run["failures"] else ""
    return f"{run['failed']} of {run['requests']}{kinds}"


def attempt(whatif: str, case: Case, folder: Path) -> Result:
    folder.mkdir(parents=True)
    (folder / "manifest.json").write_text(json.dumps(case.manifest(), indent=2))
    with stack.running(case, folder) as address:
        route = f"--connect-to={address}"
        quiet = ask(whatif, "prove", "http://web.test/", route, *QUIET, f"--save={folder}/quiet.json")
        saving = f"--save={folder}/rollout.json"
        driver = [sys.executable, "-m", "rig.driver", str(folder), case.name]
        rollout = ask(whatif, "prove", "http://web.test/work", route, *BUSY, saving, "--", *driver)
    # Only what no manifest can say.
    timers = {"routing-delay": ROUTING_DELAY, "registration-delay": REGISTRATION_DELAY, "request-time": REQUEST_TIME}
    flags = [f"--{name}={seconds}" for name, seconds in timers.items()]
    flags.append(f"--readiness-gate={json.dumps(case.readiness_gate)}")
    (predicted,) = ask(whatif, "traffic", "-f", f"{folder}/manifest.json", *flags)["workloads"]
    return Result(case, predicted, quiet, rollout)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("whatif", help="the program to test")
    parser.add_argument("--keep", type=Path, metavar="NEW_FOLDER", help="keep each case's manifest, runs and logs")
    args = parser.parse_args()
    # A process for each case, as together they would pass the usual limit of 1,024 open files.
    with tempfile.TemporaryDirectory() as temporary, ProcessPoolExecutor(len(CASES)) as pool:
        folder = (args.keep or Path(temporary)).resolve()
        differences = list(protocols.differences(args.whatif, Path(temporary)))
        attempts = [pool.submit(attempt, args.whatif, case, folder / case.name) for case in CASES]
        results = [future.result() for future in attempts]
    print("| Case | `traffic` predicts | Failed while quiet | Failed in the rollout |\n|---|---|--:|--:|")
    for result in results:
        print(result.row())
        differences += result.differences()
    print("", *differences or ["All cases are as predicted, and all protocols agree with nginx's log."], sep="\n")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
