use whatif_api::names::{self, Scope};
use whatif_api::{Error, ErrorKind};
use whatif_model::Cluster;

fn cluster() -> Cluster {
    let workload = |kind: &str, namespace: &str, name: &str| {
        format!("{{apiVersion: apps/v1, kind: {kind}, metadata: {{namespace: {namespace}, name: {name}}}}}")
    };
    let pod = |name: &str, owner: &str| {
        format!(
            "{{apiVersion: v1, kind: Pod, spec: {{containers: [{{name: c}}]}}, metadata: {{namespace: shop, name: {name}, \
             labels: {{pod-template-hash: abc}}, ownerReferences: [{owner}]}}}}"
        )
    };
    let objects = [
        "{apiVersion: v1, kind: Node, metadata: {name: worker-1, labels: {example.com/zone: east}}}".to_owned(),
        workload("Deployment", "shop", "web"),
        workload("Deployment", "blog", "web"),
        workload("StatefulSet", "shop", "db"),
        workload("Deployment", "shop", "db"),
        pod("api-abc-1", "{apiVersion: apps/v1, kind: ReplicaSet, name: api-abc, controller: true}"),
        pod("canary-1", "{apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: canary, controller: true}"),
        pod("debug", ""),
    ];
    whatif_load::fixture(&objects.map(|object| format!("---\n{object}\n")).concat())
}

fn find(text: &str, namespace: Option<&str>, preferred: Option<&str>) -> Result<String, Error> {
    names::workload(&cluster(), text, Scope { namespace, preferred }).map(|key| key.to_string())
}

#[test]
fn workloads_are_named_as_in_kubectl() {
    for (text, found) in [
        ("sts/db", "shop/StatefulSet/db"),
        ("statefulset db", "shop/StatefulSet/db"),
        ("deployments.apps/db", "shop/Deployment/db"),
        ("blog/Deployment/web", "blog/Deployment/web"),
        ("blog/web", "blog/Deployment/web"),
        ("api", "shop/Deployment/api"),
        ("rollouts/canary", "shop/Rollout/canary"),
        ("debug", "shop/Pod/debug"),
    ] {
        assert_eq!(find(text, None, None).as_deref(), Ok(found), "{text}");
    }
}

#[test]
fn the_context_breaks_a_tie_and_hides_nothing() {
    assert_eq!(find("deploy/web", None, Some("blog")).unwrap(), "blog/Deployment/web");
    assert_eq!(find("deploy/web", Some("shop"), Some("blog")).unwrap(), "shop/Deployment/web");
    assert_eq!(find("sts/db", None, Some("blog")).unwrap(), "shop/StatefulSet/db");
    let error = find("web", None, Some("default")).unwrap_err();
    assert_eq!(
        (error.kind, error.suggestions.join(" ")),
        (ErrorKind::Ambiguous, "blog/Deployment/web shop/Deployment/web".into())
    );
}

#[test]
fn a_wrong_name_kind_or_namespace_gets_near_matches() {
    let suggested = |result: Result<String, Error>| result.unwrap_err().suggestions.join(" ");
    assert_eq!(suggested(find("deploy/apii", None, None)), "shop/Deployment/api");
    assert_eq!(suggested(find("sts/api", None, None)), "shop/Deployment/api");
    assert_eq!(suggested(find("api", Some("blog"), None)), "shop/Deployment/api");
    assert_eq!(suggested(find("web", Some("shp"), None)), "shop");
    assert_eq!(names::pod(&cluster(), "debgu", Scope::default()).unwrap_err().suggestions, ["shop/debug"]);
    assert_eq!(names::node(&cluster(), "node/worker1").unwrap_err().suggestions, ["worker-1"]);
    assert_eq!(names::selected_nodes(&cluster(), "zone=east").unwrap_err().suggestions, ["example.com/zone"]);
    assert_eq!(names::selected_nodes(&cluster(), "example.com/zone=eats").unwrap_err().suggestions, ["east"]);
}
