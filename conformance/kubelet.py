"""A stand-in for every node's kubelet: it renews leases, marks bound pods Ready and finishes deletions."""

from __future__ import annotations

import contextlib
import threading
import time
from datetime import UTC, datetime
from http.client import HTTPException

from controlplane import ApiError, ControlPlane

CRASHES = "example.com/crashes:1"  # runs, but never becomes Ready
FINISHES = "example.com/finishes:1"  # succeeds at once
LEASES = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases"
START_SECONDS, STOP_SECONDS, RENEW_SECONDS = 0.3, 1, 2


class Kubelet:
    def __init__(self, plane: ControlPlane) -> None:
        self.plane = plane
        self.dead: set[str] = set()  # nodes whose kubelet has stopped
        self.changed_at = time.monotonic()  # when any pod last changed
        self.pods: dict[str, dict] = {}
        self.first_seen: dict[tuple[str, bool], float] = {}
        for job in (self._follow_pods, self._run_pods, self._renew_leases):
            threading.Thread(target=job, daemon=True).start()

    def _follow_pods(self) -> None:
        for event in self.plane.watch("/api/v1/pods?watch=1"):
            pod, self.changed_at = event["object"], time.monotonic()
            if event["type"] == "DELETED":
                self.pods.pop(pod["metadata"]["uid"], None)
            elif event["type"] != "ERROR":
                self.pods[pod["metadata"]["uid"]] = pod

    def _run_pods(self) -> None:
        with contextlib.suppress(OSError, HTTPException):  # the control plane has stopped
            while True:
                for pod in list(self.pods.values()):
                    with contextlib.suppress(ApiError):  # the pod changed or went meanwhile
                        self._advance(pod)
                time.sleep(0.1)

    def _advance(self, pod: dict) -> None:
        meta, phase = pod["metadata"], pod["status"]["phase"]
        if pod["spec"].get("nodeName") in self.dead | {None}:
            return
        leaving = "deletionTimestamp" in meta
        age = time.monotonic() - self.first_seen.setdefault((meta["uid"], leaving), time.monotonic())
        if leaving and age >= STOP_SECONDS:
            if phase not in ("Failed", "Succeeded"):
                self._report(pod, {"phase": "Failed"})
            elif meta.get("deletionGracePeriodSeconds"):
                options = {"gracePeriodSeconds": 0, "preconditions": {"uid": meta["uid"]}}
                self.plane.call("DELETE", self.plane.path(pod), options)
        elif not leaving and phase == "Pending" and age >= START_SECONDS:
            stamp, image = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"), pod["spec"]["containers"][0]["image"]
            conditions = [
                {"type": "PodScheduled", "status": "True", "lastTransitionTime": stamp},
                {"type": "Ready", "status": str(image not in (CRASHES, FINISHES)), "lastTransitionTime": stamp},
            ]
            phase = "Succeeded" if image == FINISHES else "Running"
            self._report(pod, {"phase": phase, "startTime": stamp, "conditions": conditions})

    def _report(self, pod: dict, status: dict) -> None:
        # The version keeps a late report off a newer pod of the same name.
        unchanged = {"resourceVersion": pod["metadata"]["resourceVersion"]}
        self.plane.call("PATCH", self.plane.path(pod) + "/status", {"metadata": unchanged, "status": status})

    def _renew_leases(self) -> None:
        with contextlib.suppress(OSError, HTTPException):
            while True:
                with contextlib.suppress(ApiError):
                    for name in {node["metadata"]["name"] for node in self.plane.items("Node")} - self.dead:
                        self._renew(name)
                time.sleep(RENEW_SECONDS)

    def _renew(self, node: str) -> None:
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        lease = {"metadata": {"name": node}, "spec": {"renewTime": now}}
        try:
            self.plane.call("PATCH", f"{LEASES}/{node}", lease)
        except ApiError:
            self.plane.call("POST", LEASES, lease)

    def settle(self, quiet: float) -> None:
        """Wait until no pod has changed for this many seconds."""
        began = time.monotonic()
        while time.monotonic() - max(began, self.changed_at) < quiet:
            time.sleep(0.1)
        self.plane.check_running()
