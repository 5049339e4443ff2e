"""A real Kubernetes control plane on loopback, with no kubelet and no containers.

K8S_BIN names the folder with etcd, kube-apiserver, kube-scheduler, kube-controller-manager
and kubectl (see README.md).
"""

from __future__ import annotations

import http.client
import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
TOKEN = "local-admin"
INSTALLED = Path(__file__).resolve().parent.parent / ".tools/k8s/bin"  # where scripts/test puts the programs
MAX_IDLE_SECONDS = 60  # the API server closes a connection that has been idle for 90
# kind -> (API prefix, plural, namespaced), in an order in which they can be created
KINDS = {
    "Namespace": ("api/v1", "namespaces", False),
    "Node": ("api/v1", "nodes", False),
    "PriorityClass": ("apis/scheduling.k8s.io/v1", "priorityclasses", False),
    "RuntimeClass": ("apis/node.k8s.io/v1", "runtimeclasses", False),
    "LimitRange": ("api/v1", "limitranges", True),
    "ResourceQuota": ("api/v1", "resourcequotas", True),
    "StorageClass": ("apis/storage.k8s.io/v1", "storageclasses", False),
    "CSIDriver": ("apis/storage.k8s.io/v1", "csidrivers", False),
    "CSINode": ("apis/storage.k8s.io/v1", "csinodes", False),
    "CSIStorageCapacity": ("apis/storage.k8s.io/v1", "csistoragecapacities", True),
    "PersistentVolume": ("api/v1", "persistentvolumes", False),
    "PersistentVolumeClaim": ("api/v1", "persistentvolumeclaims", True),
    "VolumeAttachment": ("apis/storage.k8s.io/v1", "volumeattachments", False),
    "DeviceClass": ("apis/resource.k8s.io/v1", "deviceclasses", False),
    "ResourceSlice": ("apis/resource.k8s.io/v1", "resourceslices", False),
    "ResourceClaimTemplate": ("apis/resource.k8s.io/v1", "resourceclaimtemplates", True),
    "ResourceClaim": ("apis/resource.k8s.io/v1", "resourceclaims", True),
    "HorizontalPodAutoscaler": ("apis/autoscaling/v2", "horizontalpodautoscalers", True),
    "Service": ("api/v1", "services", True),
    "Deployment": ("apis/apps/v1", "deployments", True),
    "ReplicaSet": ("apis/apps/v1", "replicasets", True),
    "StatefulSet": ("apis/apps/v1", "statefulsets", True),
    "DaemonSet": ("apis/apps/v1", "daemonsets", True),
    "ControllerRevision": ("apis/apps/v1", "controllerrevisions", True),
    "Job": ("apis/batch/v1", "jobs", True),
    "PodDisruptionBudget": ("apis/policy/v1", "poddisruptionbudgets", True),
    "Pod": ("api/v1", "pods", True),
}
CONTROLLERS = (
    "deployment",
    "replicaset",
    "statefulset",
    "daemonset",
    "job",
    "disruption",
    "node-lifecycle",
    "taint-eviction",
    "persistentvolume-binder",
    "resourcequota",
    "horizontal-pod-autoscaler",
)


class ApiError(Exception):
    def __init__(self, status: int, body: str) -> None:
        super().__init__(f"{status}: {body[:600]}")
        self.status, self.body = status, body


class ExitedError(Exception):
    """One of the control plane's programs has ended."""


def free_port() -> int:
    with socket.socket() as s:
        s.bind(("127.0.0.1", 0))
        return s.getsockname()[1]


def api_version(kind: str) -> str:
    return KINDS[kind][0].split("/", 1)[1]


def wait_for(what: str, look: Callable[[], T | None], seconds: float = 120, pause: float = 0.1) -> T:
    """The first true value that `look` returns."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(pause)
    return found


class ControlPlane:
    def __init__(self, *apiserver_flags: str, users: Sequence[str] = (), audit: bool = False) -> None:
        """`users` can log in and have no rights. With `audit`, every request is written to `audit_log`."""
        self.bin = Path(os.environ.get("K8S_BIN") or INSTALLED)
        if not (self.bin / "kube-apiserver").exists():
            sys.exit(f"no kube-apiserver in {self.bin}: run `scripts/test tools`, or set K8S_BIN")
        self.dir = Path(tempfile.mkdtemp(prefix="controlplane-"))
        self.tokens = {"admin": TOKEN} | {user: f"local-{user}" for user in users}
        self.kubeconfig = self.kubeconfig_of("admin")
        self.ca = self.dir / "certs/apiserver.crt"
        self.audit_log = self.dir / "audit.log" if audit else None
        self.port, self.etcd = 0, ""
        self.flags = apiserver_flags
        self.kinds = dict(KINDS)
        self.processes: dict[str, subprocess.Popen] = {}
        self.local = threading.local()

    def __enter__(self) -> ControlPlane:
        try:
            try:
                self._start()
            except ExitedError:  # another process may have taken one of our ports
                self._stop_all()
                self._start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_all()
        shutil.rmtree(self.dir, ignore_errors=True)

    def _stop_all(self) -> None:
        for program in reversed([*self.processes]):
            self.stop(program)

    def _start(self) -> None:
        self.port = free_port()
        self.etcd, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        self.spawn(
            "etcd",
            f"--data-dir={self.dir}/etcd-{self.port}",
            f"--listen-client-urls={self.etcd}",
            f"--advertise-client-urls={self.etcd}",
            f"--listen-peer-urls={peer}",
            "--unsafe-no-fsync",
            "--quota-backend-bytes=8000000000",
        )
        key = self.dir / "sa.key"
        subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
        lines = [
            f"{token},{user},{user}" + (",system:masters" if user == "admin" else "")
            for user, token in self.tokens.items()
        ]
        (self.dir / "tokens").write_text("\n".join(lines) + "\n")
        self.spawn(
            "kube-apiserver",
            f"--etcd-servers={self.etcd}",
            f"--cert-dir={self.dir}/certs",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={self.port}",
            "--endpoint-reconciler-type=none",
            f"--token-auth-file={self.dir}/tokens",
            "--authorization-mode=RBAC",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-cluster-ip-range=10.96.0.0/16",
            "--allow-privileged",
            "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition,StorageObjectInUseProtection",
            *self._audit_flags(),
            *self.flags,
        )
        wait_for("kube-apiserver", self._is_ready, seconds=300, pause=0.3)
        for user in self.tokens:
            self._write_kubeconfig(user)

    def _audit_flags(self) -> list[str]:
        if not self.audit_log:
            return []
        policy = self.dir / "audit-policy.json"
        rules = {"omitStages": ["RequestReceived"], "rules": [{"level": "Metadata"}]}
        policy.write_text(json.dumps({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", **rules}))
        return [f"--audit-policy-file={policy}", f"--audit-log-path={self.audit_log}"]

    def _is_ready(self) -> bool:
        self.check_running()
        try:
            self._request("GET", "/readyz")
            self.call("GET", "/api/v1/namespaces/default")
        except (OSError, ApiError, http.client.HTTPException):
            self.local.connection = None
            return False
        return True

    def kubeconfig_of(self, user: str) -> Path:
        return self.dir / ("kubeconfig" if user == "admin" else f"kubeconfig-{user}")

    def _write_kubeconfig(self, user: str) -> None:
        cluster = {"server": f"https://127.0.0.1:{self.port}", "certificate-authority": str(self.ca)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "lab",
            "clusters": [{"name": "lab", "cluster": cluster}],
            "users": [{"name": user, "user": {"token": self.tokens[user]}}],
            "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": user}}],
        }
        self.kubeconfig_of(user).write_text(json.dumps(config))

    def log(self, program: str) -> Path:
        return self.dir / f"{program}.log"

    def spawn(self, program: str, *args: str) -> None:
        with open(self.log(program), "w") as log:
            self.processes[program] = subprocess.Popen(
                [self.bin / program, *args], stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def stop(self, program: str) -> None:
        if process := self.processes.pop(program, None):
            process.kill()
            process.wait()

    def check_running(self) -> None:
        for program, process in self.processes.items():
            if process.poll() is not None:
                raise ExitedError(f"{program} ended:\n{self.log(program).read_text()[-2000:]}")

    def start_scheduler(self, *flags: str, **config: object) -> None:
        """Replaces the scheduler, if one is running."""
        self.stop("kube-scheduler")
        path = self.dir / "scheduler.json"
        defaults = {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "leaderElection": {"leaderElect": False},
            "percentageOfNodesToScore": 100,
            "clientConnection": {"kubeconfig": str(self.kubeconfig), "qps": 5000, "burst": 5000},
        }
        path.write_text(json.dumps(defaults | config))
        self.spawn("kube-scheduler", f"--config={path}", "--secure-port=0", *flags)

    def start_controllers(self, *flags: str) -> None:
        """Returns once they are at work."""
        self.spawn(
            "kube-controller-manager",
            f"--kubeconfig={self.kubeconfig}",
            "--leader-elect=false",
            "--secure-port=0",
            "--kube-api-qps=500",
            "--kube-api-burst=500",
            "--controllers=" + ",".join(f"{name}-controller" for name in CONTROLLERS),
            "--pvclaimbinder-sync-period=1s",
            *flags,
        )
        canary = {"kind": "PodDisruptionBudget", "metadata": {"name": "canary"}, "spec": {"maxUnavailable": 1}}
        self.create(canary)

        def observed() -> bool:
            self.check_running()
            return "observedGeneration" in self.get(canary)["status"]

        wait_for("kube-controller-manager", observed, seconds=300, pause=0.3)
        self.delete(canary)

    def kubectl(self, *args: str, stdin: str | None = None) -> subprocess.CompletedProcess:
        return subprocess.run(
            [self.bin / "kubectl", f"--kubeconfig={self.kubeconfig}", f"--cache-dir={self.dir}/cache", *args],
            input=stdin or "",
            capture_output=True,
            text=True,
        )

    def _connect(self) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection("127.0.0.1", self.port, context=ssl.create_default_context(cafile=self.ca))

    def _request(self, method: str, path: str, body: object = None) -> str:
        if getattr(self.local, "connection", None) is None or time.time() - self.local.last_used > MAX_IDLE_SECONDS:
            self.local.connection = self._connect()
        self.local.last_used = time.time()
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": kind}
        self.local.connection.request(method, path, None if body is None else json.dumps(body), headers)
        response = self.local.connection.getresponse()
        text = response.read().decode()
        if response.status >= 300:
            raise ApiError(response.status, text)
        return text

    def call(self, method: str, path: str, body: object = None) -> dict:
        return json.loads(self._request(method, path, body))

    def watch(self, path: str) -> Iterator[dict]:
        """The events of a watch, until the control plane stops."""

        def opened() -> http.client.HTTPResponse | None:
            connection = self._connect()
            query = f"{path}&resourceVersion=0&timeoutSeconds=864000"
            connection.request("GET", query, headers={"Authorization": f"Bearer {TOKEN}"})
            response = connection.getresponse()
            return response if response.status == 200 else None  # refused until the server's cache is filled

        try:
            yield from map(json.loads, wait_for("a watch", opened, pause=0.5))
        except (OSError, ValueError, http.client.HTTPException):
            return

    def _discover(self, version: str, kind: str) -> tuple[str, str, bool] | None:
        prefix = f"apis/{version}" if "/" in version else f"api/{version}"
        try:
            served = self.call("GET", f"/{prefix}")["resources"]
        except ApiError:
            return None  # a new custom resource takes a moment to be served
        found = (r for r in served if r["kind"] == kind and "/" not in r["name"])
        return next(((prefix, r["name"], r["namespaced"]) for r in found), None)

    def path(self, obj: dict, named: bool = True) -> str:
        kind, meta = obj["kind"], obj["metadata"]
        if kind not in self.kinds:
            self.kinds[kind] = wait_for(f"the kind {kind}", lambda: self._discover(obj["apiVersion"], kind), 20)
        prefix, plural, namespaced = self.kinds[kind]
        scope = f"/namespaces/{meta.get('namespace', 'default')}" if namespaced else ""
        return f"/{prefix}{scope}/{plural}" + (f"/{meta['name']}" if named else "")

    def create(self, obj: dict) -> dict:
        """Create the object, then write its status if it has one."""
        obj = {"apiVersion": obj.get("apiVersion") or api_version(obj["kind"]), **obj}
        stored = self.call("POST", self.path(obj, named=False), obj)
        if obj.get("status") and stored.get("status") != obj["status"] and obj["kind"] != "Node":
            stored = self.set_status(obj, obj["status"])
        return stored

    def get(self, obj: dict) -> dict:
        return self.call("GET", self.path(obj))

    def patch(self, obj: dict, change: dict) -> dict:
        return self.call("PATCH", self.path(obj), change)

    def set_status(self, obj: dict, status: dict) -> dict:
        return self.call("PATCH", self.path(obj) + "/status", {"status": status})

    def delete(self, obj: dict, grace: int = 0) -> None:
        try:
            self.call("DELETE", self.path(obj), {"gracePeriodSeconds": grace, "propagationPolicy": "Background"})
        except ApiError as error:
            if error.status != 404:
                raise

    def version(self) -> str:
        """Such as 1.34.3."""
        return self.call("GET", "/version")["gitVersion"].lstrip("v").split("-")[0].split("+")[0]

    def items(self, kind: str) -> list[dict]:
        prefix, plural, _ = KINDS[kind]
        try:
            items = self.call("GET", f"/{prefix}/{plural}")["items"]
        except ApiError as error:
            if error.status != 404:
                raise
            return []  # this version does not serve the kind
        for item in items:
            item["metadata"].pop("managedFields", None)
        return [{"apiVersion": api_version(kind), "kind": kind, **item} for item in items]

    def dump(self) -> dict:
        """What `kubectl get <every kind> -A -o json` prints."""
        return {"apiVersion": "v1", "kind": "List", "items": [item for kind in KINDS for item in self.items(kind)]}
