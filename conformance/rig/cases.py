"""The set-ups. Each differs from the correct one in one setting, and each race is won or lost by 3 s or more."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

# The load balancer's timers and the application's slowest request, in seconds.
ROUTING_DELAY = 4
REGISTRATION_DELAY = 7
IDLE_TIMEOUT = 10
REQUEST_TIME = 12
REPLICAS = 2


@dataclass(frozen=True)
class Case:
    # The cause that `whatif traffic` should name, or `correct`.
    name: str
    pre_stop: int = 7
    grace: int = 40
    keep_alive: int = 75
    readiness_gate: bool = True

    def gunicorn_arguments(self) -> list[str]:
        timers = ["--keep-alive", str(self.keep_alive), "--graceful-timeout", "20"]
        return ["--worker-class", "gthread", "--threads", "64", *timers, "rig.app:application"]

    def manifest(self) -> dict[str, Any]:
        """The same set-up, as Kubernetes would be told it."""
        labels = {"app": "web"}
        container = {
            "name": "web",
            "image": "example.com/web:1",
            "command": ["gunicorn"],
            "args": self.gunicorn_arguments(),
            "readinessProbe": {"httpGet": {"path": "/", "port": 8000}},
            "lifecycle": {"preStop": {"sleep": {"seconds": self.pre_stop}}} if self.pre_stop else {},
        }
        pod = {
            "containers": [container],
            "terminationGracePeriodSeconds": self.grace,
            "readinessGates": [{"conditionType": "target-health.elbv2.k8s.aws/web"}] * self.readiness_gate,
        }
        deployment = {
            "replicas": REPLICAS,
            "strategy": {"rollingUpdate": {"maxSurge": "100%", "maxUnavailable": 0}},
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": pod},
        }
        balancer = {
            "alb.ingress.kubernetes.io/target-type": "ip",
            "alb.ingress.kubernetes.io/load-balancer-attributes": f"idle_timeout.timeout_seconds={IDLE_TIMEOUT}",
        }
        ingress = {"ingressClassName": "alb", "defaultBackend": {"service": {"name": "web", "port": {"number": 8000}}}}
        name = {"namespace": "rig", "name": "web"}
        service = {"selector": labels, "ports": [{"port": 8000}]}
        items = [
            ("apps/v1", "Deployment", name, deployment),
            ("v1", "Service", name, service),
            ("networking.k8s.io/v1", "Ingress", {**name, "annotations": balancer}, ingress),
        ]
        fields = ("apiVersion", "kind", "metadata", "spec")
        return {"apiVersion": "v1", "kind": "List", "items": [dict(zip(fields, item, strict=True)) for item in items]}


CASES = [
    Case("no-prestop", pre_stop=0),
    Case("short-prestop", pre_stop=1),
    Case("short-grace", grace=7),
    Case("short-keep-alive", keep_alive=1),
    Case("late-registration", readiness_gate=False),
    Case("correct"),
]
