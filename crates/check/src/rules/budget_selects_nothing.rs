use whatif_load::tree::Node;
use whatif_model::Manager;

use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "budget-selects-nothing",
    severity: Severity::Error,
    summary: "A PodDisruptionBudget's selector matches no pod.",
    explanation: "\
Kubernetes accepts such a PDB, and it looks like protection, but a drain evicts all the pods at once. The usual \
cause is a selector copied from the labels of the Deployment or the Service, where those of the pod template differ.

A PDB is listed as not checked when its pods may come from elsewhere: from an operator's custom resource in the \
same input, from a label that the application sets while it runs, or because the input has no workload at all.",
    example: Example::of(concat!(
        web!(),
        "  replicas: 3
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  maxUnavailable: 1
-  selector: {matchLabels: {k8s-app: web}}
+  selector: {matchLabels: {app: web}}"
    )),
    check: Check::Objects(check),
};

/// Labels that applications, meshes and the API server put on pods that already exist.
const RUNTIME_LABELS: [&str; 9] = [
    "vault-active",
    "vault-sealed",
    "openbao-active",
    "spilo-role",
    "cnpg.io/",
    "isMaster",
    "istio.io/",
    "linkerd.io/",
    "topology.kubernetes.io/",
];

/// Custom kinds that are common beside workloads, and make no pods.
const PODLESS_KINDS: [&str; 14] = [
    "ServiceMonitor",
    "PodMonitor",
    "Probe",
    "PrometheusRule",
    "AlertmanagerConfig",
    "ScrapeConfig",
    "ExternalSecret",
    "SecretStore",
    "SealedSecret",
    "SecretProviderClass",
    "TriggerAuthentication",
    "Route",
    "BackendConfig",
    "GrafanaDashboard",
];
const PODLESS_GROUPS: [&str; 9] = [
    "cert-manager.io",
    "networking.istio.io",
    "security.istio.io",
    "traefik.io",
    "traefik.containo.us",
    "cilium.io",
    "elbv2.k8s.aws",
    "networking.gke.io",
    "security.openshift.io",
];

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for budget in scope.all::<PodDisruptionBudget>().filter(|&budget| scope[budget].is_checked) {
        if scope.covered_by(budget).next().is_some() {
            findings.verified();
            continue;
        }
        let Some(selector) = &budget.selector else {
            findings.verified();
            let message = "It has no selector, or in policy/v1beta1 an empty one, and so it protects no pod.";
            let fix = "Add a selector with the labels of the pod template.";
            findings.add(budget, "spec.selector", message, fix);
            continue;
        };
        let nearest = nearest(scope, budget, selector);
        if let Some(why) = doubt(scope, budget, selector, nearest) {
            findings.not_checked(&scope[budget], why);
            continue;
        }
        findings.verified();
        let (message, fix) = match nearest {
            Some(workload) if workload.is_selected_by(selector) => (
                format!(
                    "It only covers namespace {}, and the pods that it describes are those of {}.",
                    budget.key.namespace, scope[workload]
                ),
                format!("Put the PDB in namespace {}.", workload.key.namespace),
            ),
            Some(workload) => (
                format!(
                    "It selects no pod. The nearest are those of {}: {}.",
                    scope[workload].title(),
                    mismatch(selector, &workload.template.labels)
                ),
                match &workload.selector {
                    _ if scope.budgets_of(workload).next().is_some() => {
                        "Those have a PDB already. If its own workload is turned off, leave it out too.".to_owned()
                    }
                    Some(own) => format!("If it is meant for them, select {own}, as the {} does.", workload.key.kind),
                    None => "If it is meant for them, select labels of their pod template.".to_owned(),
                },
            ),
            None => (
                format!("It selects {selector}, and no pod has any such label."),
                "Select labels of a pod template, or remove the PDB along with its workload.".to_owned(),
            ),
        };
        let labels = nearest.and_then(|it| scope[it].locate_pod_labels());
        findings.add(budget, "spec.selector", message, fix).see("their labels", labels);
    }
}

/// The workload that it was most likely written for.
fn nearest<'s>(scope: &'s Scope<'_>, budget: &PodDisruptionBudget, selector: &Selector) -> Option<&'s Workload> {
    let own = &scope[budget];
    let closeness = |workload: &Workload| {
        let has_value = |it: &&Requirement| workload.template.labels.iter().any(|(_, value)| it.values.contains(value));
        let met = selector.requirements().iter().filter(|it| workload.meets(it)).count();
        let is_namesake = budget.key.name.contains(&*workload.key.name);
        (met, is_namesake, selector.requirements().iter().filter(has_value).count())
    };
    let workloads = scope.sources.iter().filter_map(|source| match source.shares_namespace(own) {
        false if source.is_manifest() => scope.get::<Workload>(source).filter(|it| it.is_selected_by(selector)),
        is_neighbour => is_neighbour.then(|| scope.get(source))?,
    });
    let is_alone = workloads.clone().nth(1).is_none();
    let workloads = workloads.rev().filter(|it| is_alone || closeness(it) > (0, false, 0));
    workloads.max_by_key(|it| (closeness(it), it.is_replicated(), it.key.name == budget.key.name))
}

/// Why its pods may exist although no template matches.
fn doubt(
    scope: &Scope<'_>,
    budget: &PodDisruptionBudget,
    selector: &Selector,
    nearest: Option<&Workload>,
) -> Option<String> {
    let is_set_later = |it: &Requirement| RUNTIME_LABELS.iter().any(|label| it.key.contains(label));
    if let Some(workload) = nearest
        && let Some(label) = selector.requirements().iter().find(|it| !workload.meets(it))
        && selector.requirements().iter().all(|it| workload.meets(it) || is_set_later(it))
    {
        let title = scope[workload].title();
        return Some(format!("the label {} is set on the pods of {title} while they run", label.key));
    }
    let neighbours = scope.sources.iter().filter(|it| it.is_manifest() && it.shares_namespace(&scope[budget]));
    let makers = neighbours.clone().filter(|source| may_make_pods(source));
    let is_aimed_at_a_template = nearest.is_some_and(|workload| {
        let met = selector.requirements().iter().filter(|it| workload.meets(it)).count();
        budget.key.name.trim_end_matches("-pdb") == &*workload.key.name || 2 * met > selector.requirements().len()
    });
    let (evidence, maker) =
        makers.rev().map(|custom| (evidence(custom, selector), custom)).max_by_key(|it| it.0).unzip();
    if let Some(maker) = maker.filter(|_| evidence == Some(Evidence::Strong) || !is_aimed_at_a_template) {
        let verb = if evidence == Some(Evidence::None) { "may" } else { "will" };
        return Some(format!("an operator {verb} create its pods, for {}", maker.title()));
    }
    if let Some(unread) = neighbours.clone().find(|it| it.error.is_some() && it.field("spec.template").is_some()) {
        return Some(format!("its pods may be those of {}, which could not be read", unread.title()));
    }
    if let Some(owner @ Manager::Operator { .. }) = budget.manager.as_ref().filter(|_| nearest.is_none()) {
        return Some(format!("it has no pods now, and {owner} manages it"));
    }
    if scope.world().is_none() && scope.workloads().next().is_none() {
        return Some("the input has no workload to hold its selector against".to_owned());
    }
    (!scope.knows(Kind::Pod)).then(|| "the cluster's pods were not read".to_owned())
}

/// Whether it is a custom resource that holds no pod template, but whose operator may create pods.
fn may_make_pods(custom: &Source<'_>) -> bool {
    let group = custom.group();
    let is_custom = group.contains('.') && !group.ends_with(".k8s.io") && custom.id.is_none() && custom.error.is_none();
    is_custom && !PODLESS_KINDS.contains(&custom.kind.as_str()) && !PODLESS_GROUPS.contains(&group)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    None,
    /// The selector has the resource's name.
    Name,
    /// It has the resource's kind or group, or labels that the resource gives its pods.
    Strong,
}

fn evidence(custom: &Source<'_>, selector: &Selector) -> Evidence {
    let group = custom.group();
    let values = || selector.requirements().iter().flat_map(|requirement| &requirement.values);
    let is_of_group = |it: &Requirement| {
        it.key.split_once('/').is_some_and(|(domain, _)| domain.ends_with(group) || group.ends_with(domain))
            || it.key.eq_ignore_ascii_case(&custom.kind)
    };
    if values().any(|value| value.eq_ignore_ascii_case(&custom.kind))
        || selector.requirements().iter().any(is_of_group)
        || custom.field("spec").is_some_and(|spec| holds_labels(spec, selector))
    {
        Evidence::Strong
    } else if values().any(|value| *value == custom.key.name) {
        Evidence::Name
    } else {
        Evidence::None
    }
}

fn holds_labels(node: &Node, selector: &Selector) -> bool {
    let as_labels =
        |map: &Node| -> Labels { map.entries().iter().filter_map(|it| Some((&*it.key, it.value.as_str()?))).collect() };
    let is_match = |key: &str, map| (key == "labels" || key == "podLabels") && selector.matches(&as_labels(map));
    node.entries().iter().any(|entry| is_match(&entry.key, &entry.value) || holds_labels(&entry.value, selector))
        || node.items().iter().any(|item| holds_labels(item, selector))
}
