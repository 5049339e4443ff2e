"""Asks the real kube-scheduler about a pod without letting it change the cluster.

An HTTP extender sees the nodes that passed every filter. It turns them all away, so the pod's
condition carries the tally of the rest. A twin of the pod is then let through to be scored,
and the extender refuses to bind it.
"""

from __future__ import annotations

import copy
import itertools
import json
import queue
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from controlplane import ApiError, ControlPlane, wait_for

TURNED_AWAY = "turned away by the recorder"
SCORE = re.compile(r'"Plugin scored node for pod".* pod="[^/]+/([^"]+)" plugin="(\w+)" node="([^"]+)" score=(\d+)')
AFTER_TALLY = re.compile(r"\. (?:no new claims|still not schedulable|deallocation of|preemption: )")
ASYNC_PREEMPTION_SINCE = 33
feasible: dict[str, list[str]] = {}  # by pod name, as the extender first saw them


class Extender(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply: dict = {"Error": "not bound by the recorder"}
        if self.path.endswith("filter"):
            name, nodes = body["Pod"]["metadata"]["name"], sorted(body["NodeNames"])
            feasible.setdefault(name, nodes)
            reply = {"NodeNames": [], "FailedAndUnresolvableNodes": dict.fromkeys(nodes, TURNED_AWAY)}
            if name.endswith("-twin"):
                reply = {"NodeNames": nodes}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_: object) -> None:
        pass


def tally(message: str) -> dict[str, int]:
    counted = AFTER_TALLY.split(message.split(" nodes are available: ", 1)[1])[0].removesuffix(".")
    pairs = (part.split(" ", 1) for part in re.split(r", (?=\d+ )", counted))
    return {reason: int(count) for count, reason in pairs if reason != TURNED_AWAY}


class Prober:
    def __init__(self, plane: ControlPlane) -> None:
        self.plane, self.version = plane, plane.version()
        self.extender = ThreadingHTTPServer(("127.0.0.1", 0), Extender)
        self.unplaced: queue.Queue[dict] = queue.Queue()  # every new state of a pod without a node
        self.config: dict | None = None
        self.serial = itertools.count()
        for job in (self.extender.serve_forever, self._follow_pods):
            threading.Thread(target=job, daemon=True).start()

    def _follow_pods(self) -> None:
        for event in self.plane.watch("/api/v1/pods?watch=1&fieldSelector=spec.nodeName%3D"):
            self.unplaced.put(event["object"])

    def use(self, config: dict) -> None:
        """Run a scheduler with this KubeSchedulerConfiguration, unless one is running."""
        if config == self.config:
            return
        url = f"http://127.0.0.1:{self.extender.server_port}"
        self.plane.start_scheduler(
            "--vmodule=schedule_one=10,preemption=2",
            podInitialBackoffSeconds=600,
            podMaxBackoffSeconds=600,
            extenders=[{"urlPrefix": url, "filterVerb": "filter", "bindVerb": "bind", "nodeCacheCapable": True}],
            **config,
        )
        self.config, self.log = config, self.plane.log("kube-scheduler").open()

    def catch_up(self) -> None:
        """Wait until the scheduler has answered for a pod that is newer than everything else."""
        for _ in range(2):  # other kinds reach it by other watches, which the pause is for
            time.sleep(0.1)
            spec = {
                "containers": [{"name": "c0", "image": "example.com/web:1"}],
                "priorityClassName": "polite",
                "nodeSelector": {"example.com/nowhere": "true"},
            }
            meta = {"name": f"marker-{next(self.serial)}", "namespace": "kube-system"}
            marker = {"kind": "Pod", "metadata": meta, "spec": spec}
            self.first_attempt(self.plane.create(marker))
            self.plane.delete(marker)

    def first_attempt(self, stored: dict) -> dict:
        """The pod's status after one scheduling attempt."""
        try:
            while True:
                pod = self.unplaced.get(timeout=90)
                conditions = pod["status"].get("conditions", [])
                tried = conditions and conditions[0]["reason"] != "SchedulingGated"
                if tried and pod["metadata"]["uid"] == stored["metadata"]["uid"]:
                    return pod["status"]
        except queue.Empty:
            self.plane.check_running()
            raise TimeoutError(f"the scheduler never tried {stored['metadata']['name']}") from None

    def submit(self, pod: dict) -> tuple[dict, list[dict]]:
        """The pod as stored, and the claims that controllers would have made from its templates."""
        spec = pod["spec"]
        volumes = [volume for volume in spec.get("volumes", []) if "ephemeral" in volume]
        devices = [claim for claim in spec.get("resourceClaims", []) if "resourceClaimTemplateName" in claim]
        if not volumes and not devices:
            return self.plane.create(pod), []
        stored = self.plane.create(pod | {"spec": spec | {"schedulingGates": [{"name": "example.com/claims"}]}})
        name, namespace, uid = (stored["metadata"][key] for key in ("name", "namespace", "uid"))
        owner = {"apiVersion": "v1", "kind": "Pod", "name": name, "uid": uid, "controller": True}

        def claim(kind: str, use: dict, body: dict) -> dict:
            meta = {"name": f"{name}-{use['name']}", "namespace": namespace, "ownerReferences": [owner]}
            return self.plane.create({"kind": kind, "metadata": meta, "spec": body})

        made = [claim("PersistentVolumeClaim", v, v["ephemeral"]["volumeClaimTemplate"]["spec"]) for v in volumes]
        for use in devices:
            meta = {"name": use["resourceClaimTemplateName"], "namespace": namespace}
            template = self.plane.get({"kind": "ResourceClaimTemplate", "metadata": meta})
            made.append(claim("ResourceClaim", use, template["spec"]["spec"]))
        if devices:
            statuses = [{"name": use["name"], "resourceClaimName": f"{name}-{use['name']}"} for use in devices]
            self.plane.set_status(pod, {"resourceClaimStatuses": statuses})
        self.catch_up()
        self.plane.patch(pod, {"spec": {"schedulingGates": None}})
        del stored["spec"]["schedulingGates"]
        return stored, made

    def ask(self, pod: dict, preempting: bool) -> dict | None:
        """None if there is nothing to record."""
        name = pod["metadata"]["name"]
        answer: dict = {"manifest": {"apiVersion": "v1", **pod}}
        feasible.clear()
        self.log.read()
        try:
            stored, claims = self.submit(pod)
        except ApiError as error:
            if error.status not in (403, 422):
                raise
            refusal = json.loads(error.body)["message"]
            return answer | {"feasible": [], "refused": refusal} if " usage per " in refusal else None
        stored["metadata"].pop("managedFields", None)
        status = self.first_attempt(stored)
        condition = status["conditions"][0]
        message = condition["message"]
        answer |= {"stored": stored, "feasible": feasible[name] if TURNED_AWAY in message else []}
        if preempting:
            answer["preemption"] = self.preemption(status)
        for item in (pod, *claims):
            self.plane.delete(item)
        if condition["reason"] != "Unschedulable" or (preempting and answer["feasible"]):
            return None
        if not answer["feasible"]:
            return answer | {"message": message}
        answer["tally"] = tally(message)
        reserves = "volumes" in pod["spec"] or "resourceClaims" in pod["spec"]  # a twin would take them
        if len(answer["feasible"]) > 1 and not reserves:
            answer["scores"] = self.scores(pod)
            if sorted(answer["scores"]) != answer["feasible"]:
                return None  # the scheduler had not caught up, or no plugin scores
        return answer

    def preemption(self, status: dict) -> dict | None:
        if "nominatedNodeName" not in status:
            return None
        if int(self.version.split(".")[1]) >= ASYNC_PREEMPTION_SINCE:
            seen: list[str] = []

            def finished() -> bool:
                seen.append(self.log.read())
                return "Async Preemption finished" in "".join(seen)

            wait_for("the victims' deletion", finished, pause=0.02)
        leaving = [pod["metadata"] for pod in self.plane.items("Pod") if "deletionTimestamp" in pod["metadata"]]
        victims = sorted(f"{meta['namespace']}/{meta['name']}" for meta in leaving)
        return {"node": status["nominatedNodeName"], "victims": victims}

    def scores(self, pod: dict) -> dict[str, dict[str, int]]:
        twin = copy.deepcopy(pod)
        twin["metadata"]["name"] += "-twin"
        self.log.read()
        self.first_attempt(self.plane.create(twin))
        self.plane.delete(twin)
        scores: dict[str, dict[str, int]] = {}
        for who, plugin, node, score in SCORE.findall(self.log.read()):
            if who == twin["metadata"]["name"]:
                scores.setdefault(node, {})[plugin] = int(score)
        return scores
