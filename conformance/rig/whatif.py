"""Asks the program under test."""

from __future__ import annotations

import json
import subprocess
from typing import Any

from rig.stack import ENVIRONMENT

Answer = dict[str, Any]


def ask(whatif: str, command: str, *arguments: str) -> Answer:
    words = [whatif, command, "-o", "json", *arguments]
    with subprocess.Popen(words, env=ENVIRONMENT, stdout=subprocess.PIPE) as process:
        try:
            output, _ = process.communicate(timeout=180)
        finally:
            process.terminate()
    if process.returncode not in (0, 1, 3):
        raise subprocess.CalledProcessError(process.returncode, words)
    answer: Answer = json.loads(output)
    if answer["ok"] != (process.returncode == 0):
        raise RuntimeError(f"{words}: the exit code contradicts {answer['headline']}")
    return answer
