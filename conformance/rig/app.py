"""The application in each pod. Under /work one request in five is slow."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable
from typing import Any

from rig.cases import REQUEST_TIME

arrivals = itertools.count(1)


def application(request: dict[str, Any], respond: Callable[..., object]) -> list[bytes]:
    if request["PATH_INFO"] == "/work" and next(arrivals) % 5 == 0:
        time.sleep(REQUEST_TIME)
    respond("200 OK", [("Content-Length", "2")])
    return [b"ok"]
