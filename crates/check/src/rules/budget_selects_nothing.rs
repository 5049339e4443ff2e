use whatif_load::tree::Node;
use whatif_model::{Kind, Labels, Requirement, Selector};

use super::prelude::*;
use crate::objects::{Guard, Item, group_of};
use crate::wording::mismatch;

pub(super) static RULE: Rule = Rule {
    name: "budget-selects-nothing",
    severity: Severity::Error,
    summary: "A PodDisruptionBudget's selector matches no pod.",
    explanation: "\
Kubernetes accepts such a budget, and it looks like protection, but a drain evicts all the pods at once. The usual \
cause is a selector copied from the labels of the Deployment or the Service, where those of the pod template differ.

A budget is listed as not checked when its pods may come from elsewhere: from an operator's custom resource in the \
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
    for guard in scope.objects.budgets.iter().filter(|guard| guard.item.is_subject) {
        if !guard.apps.is_empty() {
            findings.verified();
            continue;
        }
        let Some(selector) = &guard.budget.selector else {
            findings.verified();
            let message =
                "It has no selector, or in policy/v1beta1 an empty one, and so it protects no pod.".to_owned();
            findings.add(&guard.item, "spec.selector", message, "Add a selector with the labels of the pod template.");
            continue;
        };
        let nearest = nearest(scope, guard, selector);
        if let Some(why) = doubt(scope, guard, selector, nearest) {
            findings.not_checked(&guard.item, why);
            continue;
        }
        findings.verified();
        let (message, fix) = match nearest {
            Some(app) if app.is_selected_by(selector) => (
                format!(
                    "It only covers namespace {}, and the pods that it describes are those of {}.",
                    guard.item.key.namespace, app.item
                ),
                format!("Put the budget in namespace {}.", app.key.namespace),
            ),
            Some(app) => (
                format!(
                    "It selects no pod. The nearest are those of {}: {}.",
                    app.item.title(),
                    mismatch(selector, &app.template.labels)
                ),
                match app.workload.as_ref().and_then(|workload| workload.selector.as_ref()) {
                    _ if scope.objects.budgets_of(app).next().is_some() => {
                        "Those have a budget already. If its own workload is turned off, leave it out too.".to_owned()
                    }
                    Some(own) => format!("If it is meant for them, select {own}, as the {} does.", app.key.kind),
                    None => "If it is meant for them, select labels of their pod template.".to_owned(),
                },
            ),
            None => (
                format!("It selects {selector}, and no pod has any such label."),
                "Select labels of a pod template, or remove the budget along with its workload.".to_owned(),
            ),
        };
        let labels = nearest.and_then(|app| app.item.locate(&app.path("metadata.labels")));
        findings.add(&guard.item, "spec.selector", message, fix).see("their labels", labels);
    }
}

/// The workload that it was most likely written for.
fn nearest<'s, 'a>(scope: &'s Scope<'a>, guard: &Guard<'_>, selector: &Selector) -> Option<&'s App<'a>> {
    let closeness = |app: &App<'_>| {
        let has_value = |it: &&Requirement| app.template.labels.iter().any(|(_, value)| it.values.contains(value));
        let met = selector.requirements().iter().filter(|it| app.meets(it)).count();
        let is_namesake = guard.item.key.name.contains(&*app.key.name);
        (met, is_namesake, selector.requirements().iter().filter(has_value).count())
    };
    let is_neighbour = |app: &App<'_>| app.item.shares_namespace(&guard.item);
    let apps = scope
        .objects
        .apps
        .iter()
        .filter(|app| is_neighbour(app) || (app.item.document.is_some() && app.is_selected_by(selector)));
    let is_alone = apps.clone().nth(1).is_none();
    let apps = apps.rev().filter(|app| is_alone || closeness(app) > (0, false, 0));
    apps.max_by_key(|app| (closeness(app), app.is_replicated(), app.key.name == guard.item.key.name))
}

/// Why its pods may exist all the same.
fn doubt(scope: &Scope<'_>, guard: &Guard<'_>, selector: &Selector, nearest: Option<&App<'_>>) -> Option<String> {
    let objects = &scope.objects;
    let is_set_later = |it: &Requirement| RUNTIME_LABELS.iter().any(|label| it.key.contains(label));
    if let Some(app) = nearest
        && let Some(label) = selector.requirements().iter().find(|it| !app.meets(it))
        && selector.requirements().iter().all(|it| app.meets(it) || is_set_later(it))
    {
        return Some(format!("the label {} is set on the pods of {} while they run", label.key, app.item.title()));
    }
    let makers = objects.customs.iter().filter(|custom| custom.shares_namespace(&guard.item) && may_make_pods(custom));
    let is_aimed_at_a_template = nearest.is_some_and(|app| {
        let met = selector.requirements().iter().filter(|it| app.meets(it)).count();
        guard.item.key.name.trim_end_matches("-pdb") == &*app.key.name || 2 * met > selector.requirements().len()
    });
    let (evidence, maker) =
        makers.rev().map(|custom| (evidence(custom, selector), custom)).max_by_key(|it| it.0).unzip();
    if let Some(maker) = maker.filter(|_| evidence == Some(Evidence::Strong) || !is_aimed_at_a_template) {
        let verb = if evidence == Some(Evidence::None) { "may" } else { "will" };
        return Some(format!("an operator {verb} create its pods, for {}", maker.title()));
    }
    let mut unread =
        objects.refused.iter().map(|refused| &refused.item).filter(|item| item.field("spec.template").is_some());
    if let Some(item) = unread.find(|item| item.shares_namespace(&guard.item)) {
        return Some(format!("its pods may be those of {}, which could not be read", item.title()));
    }
    if let Some(owner) = guard.budget.owner.as_ref().filter(|_| nearest.is_none()) {
        return Some(format!("it has no pods now, and {} {} manages it", owner.kind, owner.name));
    }
    match scope.world() {
        None => objects.apps.is_empty().then(|| "the input has no workload to hold its selector against".to_owned()),
        Some(_) => (!scope.knows(Kind::Pod)).then(|| "the cluster's pods were not read".to_owned()),
    }
}

fn may_make_pods(custom: &Item<'_>) -> bool {
    let group = custom.document.map_or("", group_of);
    !PODLESS_KINDS.contains(&custom.kind.as_str()) && !PODLESS_GROUPS.contains(&group)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    None,
    /// The selector has the resource's name.
    Name,
    /// It has the resource's kind or group, or labels that the resource gives its pods.
    Strong,
}

fn evidence(custom: &Item<'_>, selector: &Selector) -> Evidence {
    let group = custom.document.map_or("", group_of);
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
