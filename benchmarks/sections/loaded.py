"""Work on a cluster that is already in memory, timed by `whatif-bench`."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import median

from inputs import Input
from measure import cache_alone, require
from ours import Setup
from report import Goal, duration, megabytes, memory, row, table, times
from sections.cold import jq_count

AWKWARD = {
    "partial": "Not assumed complete",
    "distinct": "Every pod different",
    "repelling": "Host anti-affinity everywhere",
    "giant": "One workload of 20,000 replicas",
    "full": "CPU 98% requested",
}
QUESTIONS = {"tightest": "`consolidate --survive none`", "audit": "`audit`", "upgrade": "`upgrade`"}


def shapes(setup: Setup) -> Iterator[tuple[str, Input, str]]:
    yield from ((f"As generated, seed {cluster.seed}", cluster, "plain") for cluster in setup.clusters)
    yield from ((title, setup.cluster(), shape) for shape, title in AWKWARD.items())


def warm(setup: Setup) -> Iterator[Goal]:
    """A placement, a fit and a drain, once loaded"""
    table("Shape", "Place a pod (mean)", "Fit (median, p95)", "Drain (median, p95)", "Drains that say yes")
    drains = {}
    for title, cluster, shape in shapes(setup):
        done = setup.loaded(cluster, shape, "place", "fit", "drain")
        # A dump that may be partial gives no sure yes.
        fits = done["fit"].yes or shape == "partial"
        require(done["place"].yes and fits, f"no pod found a node in the shape {shape}")
        drain = done["drain"]
        row(title, duration(done["place"].mean), done["fit"], drain, f"{drain.yes} of {drain.runs}")
        drains[shape] = drain.median
    yield Goal("A drain at 98% full: slower than with room", [drains["full"] / drains["plain"]], 10, times)


def fleet(setup: Setup) -> Iterator[Goal]:
    """The questions about every node, once loaded"""
    table("Shape", *QUESTIONS.values())
    # By question, and by sort of shape. None where the limit was reached.
    seconds: dict[tuple[str, str], list[float | None]] = {}
    peaks = []
    for title, cluster, shape in (*shapes(setup), ("Karpenter acting", setup.cluster(), "karpenter")):
        cells = []
        for question in QUESTIONS:
            done = setup.loaded(cluster, shape, question)
            taken = done[question].mean if done[question].runs else None
            seconds.setdefault((question, "awkward" if shape in AWKWARD else shape), []).append(taken)
            cells.append(f"{duration(taken)}, {memory(done.cost.mebibytes)}" if taken else f"over {setup.limit:g} s")
            if (question, shape) == ("upgrade", "plain"):
                peaks.append(done.cost.mebibytes)
        row(title, *cells)
    peer = jq_count(setup.cluster(), setup.cache).seconds
    for question, work in QUESTIONS.items():
        for sort, words, bound in (("plain", "", 10), ("awkward", ", awkward shapes", 6)):
            ratios = [peer / (figure or setup.limit) for figure in seconds[question, sort]]
            yield Goal(f"{work}{words}: faster than jq", ratios, bound, times, is_floor=True)
        acting, plain = seconds[question, "karpenter"][0], seconds[question, "plain"][0]
        ratio = (acting or setup.limit) / (plain or setup.limit)
        yield Goal(f"{work}: slower with Karpenter acting", [ratio], 2, times, is_cut_short=not acting)
    yield Goal("Peak memory of `upgrade`", peaks, 400, memory)
    plan = setup.loaded(setup.cluster(), "plain", "consolidate")["consolidate"]
    taken = plan.mean if plan.runs else setup.limit
    yield Goal("`consolidate`, with its margin", [taken], 30, duration, is_cut_short=not plan.runs)


def plan(setup: Setup) -> Iterator[Goal]:
    """A pull request that gives 500 Deployments a new image, rendering aside"""
    table("Nodes", "`plan`", "Verdict")
    cluster = setup.cluster(0.2)
    runs = [setup.loaded(cluster, "plain", "plan")["plan"] for _ in range(3)]
    seconds = median(run.mean for run in runs)
    row(f"{cluster.nodes:,}", duration(seconds), "yes" if runs[0].yes else "no")
    yield Goal("`plan` for 500 changed workloads, at a fifth of the size", [seconds], 1, duration)


def tenfold(setup: Setup) -> Iterator[Goal]:
    """Ten times the size"""
    table("Nodes", "JSON", "Read from disk", "Loading", "Peak memory", "Fit (median)", "Drain (median)")
    sizes = []
    # Without indentation the larger file fits in the page cache, so that the ratio is not that of disk to memory.
    for cluster in (setup.cluster(form="compact"), setup.cluster(10, form="compact")):
        size = cache_alone(cluster.file(setup.cache)).stat().st_size
        loads = [setup.loaded(cluster, "plain") for _ in range(2)]
        done = setup.loaded(cluster, "plain", "fit", "drain")
        loading = median(each["load"].mean for each in (*loads, done))
        peak, fit, drain = done.cost.mebibytes, done["fit"].median, done["drain"].median
        sizes.append((loading, peak, fit, drain))
        read = megabytes(size), megabytes(done.cost.disk_bytes)
        row(f"{cluster.nodes:,}", *read, duration(loading), memory(peak), duration(fit), duration(drain))
    for work, small, large in zip(("loading", "memory", "a fit", "a drain"), *sizes, strict=True):
        yield Goal(f"Growth at ten times the size: {work}", [large / small], 12, times)
