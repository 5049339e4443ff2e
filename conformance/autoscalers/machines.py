"""The instance types on offer, and a stand-in for their booting."""

from __future__ import annotations

import contextlib
import threading
import time
from http.client import HTTPException
from typing import NamedTuple

from controlplane import ApiError, ControlPlane
from well_known import HOST

TYPE = "node.kubernetes.io/instance-type"
GPU = "nvidia.com/gpu"
BOOTING = "startup-taint.cluster-autoscaler.kubernetes.io/boot"
BOOT_SECONDS = 3


class InstanceType(NamedTuple):
    cpu: int
    gibibytes: int
    gpus: int
    arch: str
    price: float

    def capacity(self) -> dict:
        gpus = {GPU: str(self.gpus)} if self.gpus else {}
        return {"cpu": str(self.cpu), "memory": f"{self.gibibytes}Gi", "pods": "110", **gpus}


TYPES = {
    "small-2": InstanceType(2, 8, 0, "amd64", 0.10),
    "medium-4": InstanceType(4, 16, 0, "amd64", 0.19),
    "large-8": InstanceType(8, 32, 0, "amd64", 0.37),
    "roomy-4": InstanceType(4, 32, 0, "amd64", 0.25),
    "arm-4": InstanceType(4, 16, 0, "arm64", 0.15),
    "gpu-4": InstanceType(4, 16, 1, "amd64", 0.90),
}


def table(types: dict[str, InstanceType]) -> str:
    """For `--instance-types`. Karpenter's kwok provider keeps back 100m and 10Mi."""
    rows = (f"{name},{t.cpu},{t.gibibytes}Gi,110,{t.gpus},{t.arch},{t.price},100m,10Mi\n" for name, t in types.items())
    return "name,cpu,memory,pods,gpus,arch,price,reserved-cpu,reserved-memory\n" + "".join(rows)


class Machines:
    def __init__(self, plane: ControlPlane) -> None:
        self.plane = plane
        self.seen: dict[str, float] = {}
        self.changed_at = 0.0
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        with contextlib.suppress(OSError, HTTPException):  # the control plane has stopped
            while True:
                for node in self.plane.items("Node"):
                    with contextlib.suppress(ApiError):
                        self._boot(node)
                time.sleep(0.4)

    def _boot(self, node: dict) -> None:
        meta, taints = node["metadata"], node["spec"].get("taints", [])
        is_off = node["status"].get("phase") == "Pending"
        if not is_off and all(taint["key"] != BOOTING for taint in taints):
            return
        self.changed_at = time.monotonic()
        if meta["uid"] not in self.seen:
            self.seen[meta["uid"]] = self.changed_at
            self.plane.patch(node, {"metadata": {"labels": {HOST: meta["name"]}}})
            # Karpenter's kwok provider gives the pods' requests as the capacity, which would let a pool pass its limit.
            self.plane.set_status(node, {"capacity": TYPES[meta["labels"][TYPE]].capacity()})
        elif self.changed_at - self.seen[meta["uid"]] < BOOT_SECONDS:
            return
        elif is_off:
            self.plane.patch(node, {"metadata": {"labels": {HOST: meta["name"]}}})
            self.plane.set_status(node, {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]})
        else:
            unchanged = {"resourceVersion": meta["resourceVersion"]}
            rest = [taint for taint in taints if taint["key"] != BOOTING]
            self.plane.patch(node, {"metadata": unchanged, "spec": {"taints": rest}})
