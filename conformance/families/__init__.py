"""Seeded random clusters, and pods to try on them. A seed must always give the same case."""

from collections.abc import Callable

from families.base import Cluster
from families.corners import corner
from families.devices import DeviceCluster
from families.profiles import ProfileCluster

FAMILIES: dict[str, Callable[[str, int], Cluster]] = {
    **dict.fromkeys(["resources", "topology", "preemption", "volumes"], Cluster),
    "devices": DeviceCluster,
    "profiles": ProfileCluster,
    "corners": corner,
}
