"""A HorizontalPodAutoscaler's bounds. There is no metrics server, so the bounds are all that it acts on."""

from scenarios.build import applied, deployment, meta, node, nodes, scenario, stateful_set

WEB = "deployment/web"


def hpa(name: str, least: int, most: int, kind: str = "Deployment") -> dict:
    target = {"apiVersion": "apps/v1", "kind": kind, "name": name}
    spec = {"scaleTargetRef": target, "minReplicas": least, "maxReplicas": most}
    return {"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "metadata": meta(name), "spec": spec}


def web(replicas: int, least: int, most: int) -> list[dict]:
    return [*nodes(2), applied(deployment("web", replicas)), applied(hpa("web", least, most))]


SCENARIOS = [
    scenario("hpa-within-bounds", web(2, 2, 6), scale=(WEB, 5)),
    scenario("hpa-just-above-max", web(2, 2, 4), scale=(WEB, 5)),
    scenario("hpa-below-min", web(4, 3, 6), scale=(WEB, 1)),
    scenario("hpa-leaves-zero-alone", web(2, 2, 4), scale=(WEB, 0)),
    scenario("hpa-wakes-from-zero", web(0, 3, 4), scale=(WEB, 1)),
    scenario(
        "hpa-stateful-set",
        [*nodes(2), stateful_set("db", 2), hpa("db", 2, 3, "StatefulSet")],
        scale=("statefulset/db", 5),
    ),
    scenario(
        "hpa-names-another-kind", [*nodes(2), deployment("web", 2), hpa("web", 2, 3, "StatefulSet")], scale=(WEB, 5)
    ),
    scenario("hpa-manifest-sets-too-few", web(4, 3, 6), apply=[deployment("web", 1)]),
    scenario("hpa-max-is-lowered", web(5, 2, 6), apply=[hpa("web", 2, 3)]),
    scenario("hpa-comes-with-its-workload", nodes(2), apply=[deployment("web", 1), hpa("web", 4, 6)]),
    scenario("hpa-new-min-does-not-fit", [node("n1", "2"), deployment("web", 1, cpu="1")], apply=[hpa("web", 4, 6)]),
]
