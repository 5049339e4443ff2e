#!/usr/bin/env python3
"""Start a real control plane, print one line of JSON that says how to reach it, and stay up until stdin closes."""

from __future__ import annotations

import argparse
import json
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

from controlplane import KINDS, ApiError, ControlPlane
from kubelet import Kubelet

SET_BY_THE_SERVER = ("uid", "resourceVersion", "creationTimestamp", "generation", "managedFields")


def documents(text: str) -> Iterator[dict]:
    """The objects in concatenated JSON values, each an object, a List or an array."""
    while text := text.lstrip():
        value, end = json.JSONDecoder().raw_decode(text)
        yield from value if isinstance(value, list) else value.get("items", [value])
        text = text[end:]


def read(plane: ControlPlane, file: Path) -> list[dict]:
    try:
        return list(documents(file.read_text()))
    except json.JSONDecodeError:  # YAML, which kubectl converts
        run = plane.kubectl("create", "--dry-run=client", "--validate=false", "-o", "json", "-f", str(file))
        if run.returncode:
            sys.exit(f"{file}: {run.stderr}")
        return list(documents(run.stdout))


def create_all(plane: ControlPlane, items: list[dict], uids: dict[str, str]) -> None:
    """Owners come before what they own; `uids` maps the file's UIDs to the server's."""
    rank = {kind: i for i, kind in enumerate(KINDS)}
    named = sorted({item["metadata"]["namespace"] for item in items if item["metadata"].get("namespace")})
    implied = [{"kind": "Namespace", "metadata": {"name": name}} for name in named]
    for item in sorted(items + implied, key=lambda item: rank.get(item["kind"], len(rank))):
        meta = item["metadata"]
        item["metadata"] = {key: value for key, value in meta.items() if key not in SET_BY_THE_SERVER}
        for owner in meta.get("ownerReferences", []):
            owner["uid"] = uids.get(owner["uid"], owner["uid"])
        if item["kind"] == "PersistentVolume":
            item["spec"].get("claimRef", {}).pop("uid", None)
        try:
            stored = plane.create(item)
        except ApiError as error:
            if error.status != 409 or item["kind"] not in ("Namespace", "PriorityClass", "Service"):
                sys.exit(f"cannot create {item['kind']} {meta['name']}: {error}")
            stored = plane.get(item)  # built in, or implied
        if "uid" in meta:
            uids[meta["uid"]] = stored["metadata"]["uid"]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scheduler", action="store_true", help="run kube-scheduler")
    parser.add_argument("--controllers", action="store_true", help="run the controllers and the stand-in kubelet")
    parser.add_argument("--user", action="append", default=[], metavar="NAME", help="add a user who has no rights")
    parser.add_argument("--audit", action="store_true", help="log every request, one JSON event a line")
    parser.add_argument(
        "--objects",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="create these (JSON or YAML), with their status, before the scheduler and controllers start",
    )
    parser.add_argument(
        "--apiserver-flag", action="append", default=[], metavar="FLAG", help="as in --apiserver-flag=--v=4"
    )
    return parser.parse_args()


def main() -> None:
    args = arguments()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with ControlPlane(*args.apiserver_flag, users=args.user, audit=args.audit) as plane:
        uids: dict[str, str] = {}
        for file in args.objects:
            create_all(plane, read(plane, file), uids)
        if args.scheduler:
            plane.start_scheduler(podMaxBackoffSeconds=1)
        if args.controllers:
            Kubelet(plane)
            plane.start_controllers()
        users = {user: {"token": plane.tokens[user], "kubeconfig": plane.kubeconfig_of(user)} for user in args.user}
        answer = {
            "server": f"https://127.0.0.1:{plane.port}",
            "port": plane.port,
            "ca": plane.ca,
            "kubeconfig": plane.kubeconfig,
            "token": plane.tokens["admin"],
            "users": users,
            "auditLog": plane.audit_log,
            "kubectl": plane.bin / "kubectl",
            "version": plane.version(),
        }
        print(json.dumps(answer, default=str), flush=True)
        sys.stdin.read()


if __name__ == "__main__":
    main()
