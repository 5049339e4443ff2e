"""Replaces the old pods of a stack as the kubelet and a load balancer's controller would: `driver FOLDER CASE`.

The new pods are Ready at 0 s. Their registration and the old pods' deregistration each come late.
"""

from __future__ import annotations

import json
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rig.cases import CASES, REGISTRATION_DELAY, ROUTING_DELAY, Case

# The kubelet leaves at least this long between SIGTERM and SIGKILL.
MIN_GRACE = 2


def send(kill: Callable[[int, int], None], pods: list[int], number: int) -> list[int]:
    """Gives the pods that were still there."""
    reached = []
    for pod in pods:
        with suppress(ProcessLookupError):
            kill(pod, number)
            reached.append(pod)
    return reached


def roll_out(folder: Path, case: Case) -> None:
    pods = json.loads((folder / "old.json").read_text())
    deleted = REGISTRATION_DELAY if case.readiness_gate else 0
    deregistered = deleted + ROUTING_DELAY
    settled = max(REGISTRATION_DELAY, deregistered)
    sigterm = deleted + case.pre_stop
    sigkill = sigterm + max(MIN_GRACE, case.grace - case.pre_stop)
    # Seconds are counted, not read from a clock: on a busy machine the steps come late, but never closer together.
    for second in range(max(sigkill, settled) + 1):
        if second == REGISTRATION_DELAY:
            (folder / "new").touch()
        if second == deregistered:
            (folder / "old").unlink()
        if second == sigkill:
            send(os.killpg, pods, signal.SIGKILL)
        pods = send(os.kill, pods, signal.SIGTERM if second == sigterm else 0)
        if not pods and second >= settled:
            return
        time.sleep(1)


if __name__ == "__main__":
    roll_out(Path(sys.argv[1]), next(case for case in CASES if case.name == sys.argv[2]))
