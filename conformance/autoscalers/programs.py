"""Starts each autoscaler. KARPENTER_BIN must have been built to listen on loopback only."""

from __future__ import annotations

import json
import os
import subprocess

from autoscalers.machines import BOOTING, TYPE, TYPES, InstanceType
from controlplane import ControlPlane, free_port
from scenarios.build import deployment, node, tolerates, with_meta
from well_known import ZONE

PROCESS = "autoscaler"
GROUP = "eks.amazonaws.com/nodegroup"
KARPENTER_KINDS = {
    "NodeClaim": "apis/karpenter.sh/v1/nodeclaims",
    "NodePool": "apis/karpenter.sh/v1/nodepools",
}
NODE_CLASS = {"group": "karpenter.kwok.sh", "kind": "KWOKNodeClass", "name": "default"}


def launch(plane: ControlPlane, variable: str, args: list[str], **env: str) -> None:
    with open(plane.log(PROCESS), "w") as log:
        plane.processes[PROCESS] = subprocess.Popen(
            [os.environ[variable], *args], stdout=log, stderr=log, env={"KUBECONFIG": str(plane.kubeconfig), **env}
        )


def as_installed(name: str, image: str, args: list[str]) -> list[dict]:
    """The Deployment that a user's cluster would have, on a node that takes nothing else."""
    home = node("system", zone="a", labels={"role": "system"}, taint="CriticalAddonsOnly")
    pod = {"container": {"args": args}, "nodeSelector": {"role": "system"}, **tolerates("CriticalAddonsOnly")}
    return [home, with_meta(deployment(name, 1, image=image, **pod), namespace="kube-system")]


def install_karpenter(plane: ControlPlane) -> None:
    plane.kubectl("create", "-f", os.environ["KARPENTER_CRDS"]).check_returncode()
    plane.kubectl("wait", "--for=condition=Established", "crd", "--all").check_returncode()
    head = {"apiVersion": "karpenter.kwok.sh/v1alpha1", "kind": NODE_CLASS["kind"]}
    plane.create({**head, "metadata": {"name": NODE_CLASS["name"]}, "spec": {}})


def start_karpenter(plane: ControlPlane, types: dict[str, InstanceType] = TYPES, metrics_port: int = 0) -> list[dict]:
    def offering(price: float, zone: str) -> dict:
        pairs = (("karpenter.sh/capacity-type", "on-demand"), (ZONE, zone))
        return {"Price": price, "Requirements": [{"key": k, "operator": "In", "values": [v]} for k, v in pairs]}

    offered = [
        {
            "name": name,
            "architecture": kind.arch,
            "operatingSystems": ["linux"],
            "resources": kind.capacity(),
            "offerings": [offering(kind.price, zone) for zone in "abc"],
        }
        for name, kind in types.items()
    ]
    path = plane.dir / "types.json"
    path.write_text(json.dumps(offered))
    ports = [f"--metrics-port={metrics_port or free_port()}", f"--health-probe-port={free_port()}"]
    launch(plane, "KARPENTER_BIN", ["--disable-leader-election=true", f"--instance-types-file-path={path}", *ports])
    return as_installed("karpenter", "example.com/karpenter/controller:1.13.0", [])


def member(group: dict, name: str, taints: list[dict]) -> dict:
    kind = TYPES[group["type"]]
    labels = {GROUP: group["name"], TYPE: group["type"], "kubernetes.io/os": "linux", "kubernetes.io/arch": kind.arch}
    made = node(name, zone=group["zone"], labels=labels | group["labels"])
    made["status"] |= {"capacity": kind.capacity(), "allocatable": kind.capacity()}
    stated = {"name": f"eks-{group['name']}-5ec8a1f2-7c3d-90ab-41de-0b6f2a9c7e15", "min-count": 1, "desired-count": 1}
    stated["max-count"] = group["max"]
    annotations = {f"cluster-autoscaler.kwok.nodegroup/{key}": str(value) for key, value in stated.items()}
    spec = {"providerID": f"kwok:{name}", "taints": group["taints"] + taints}
    return with_meta(made, annotations=annotations) | {"apiVersion": "v1", "spec": spec}


def config_map(namespace: str, name: str, key: str, text: str) -> dict:
    head = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, "namespace": namespace}}
    return head | {"data": {key: text}}


def start_cluster_autoscaler(plane: ControlPlane, groups: list[dict], flags: list[str]) -> list[dict]:
    for group in groups:
        for index in range(group["size"]):
            plane.create(member(group, f"{group['name']}-{index + 1}", []))
    templates = [member(group, group["name"], [{"key": BOOTING, "effect": "NoSchedule"}]) for group in groups]
    config = {
        "apiVersion": "v1alpha1",
        "readNodesFrom": "configmap",
        "nodegroups": {"fromNodeLabelKey": GROUP},
        "nodes": {"skipTaint": True},
        "configmap": {"name": "kwok-provider-templates"},
    }
    for key, value in (("config", config), ("templates", {"apiVersion": "v1", "kind": "List", "items": templates})):
        plane.create(config_map("default", f"kwok-provider-{key}", key, json.dumps(value)))
    flags = [*flags, "--scale-down-enabled=false"]
    own = ["--cloud-provider=kwok", "--leader-elect=false", f"--address=127.0.0.1:{free_port()}", "--scan-interval=2s"]
    own += [f"--kubeconfig={plane.kubeconfig}", "--kube-client-qps=200", "--kube-client-burst=200"]
    launch(plane, "CA_BIN", own + flags, KWOK_PROVIDER_MODE="local", POD_NAMESPACE="default")
    return as_installed("cluster-autoscaler", "example.com/autoscaling/cluster-autoscaler:v1.34.0", flags)
