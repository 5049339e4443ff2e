//! Changes to a pod's own rules and requests, for a pod that no node takes.

use itertools::Itertools;
use serde_json::{Map, Value, json};
use whatif_model::resource::{self, CPU, MEMORY};
use whatif_model::{
    Cluster, ControllerSpec, IntOrPercent, Key, Kind, Operator, PodSpec, PodTerm, Role, Selector, Spread, Strategy,
    Sym, Taint, TermKind, Toleration, Workload, WorkloadKind, keys,
};
use whatif_scheduler::Plugin;
use whatif_sim::diagnosis::{Diagnosis, NodeGroup};

use super::Setting;
use super::evidence::Snag;
use super::offers::{Market, scene};
use super::proposals::{Proposal, proposals};
use super::step::Step;

/// A request is lowered in these steps: millicores, and bytes.
const GRAIN: [(&str, i64); 2] = [(CPU, 10), (MEMORY, 16 << 20)];

pub(super) struct Template<'a> {
    setting: &'a Setting<'a>,
    snag: &'a Snag,
    workload: Option<&'a Workload>,
    /// As written, where that is known.
    spec: &'a PodSpec,
    /// It comes from the question's manifest, so the change is one to make in that file.
    is_in_file: bool,
}

impl<'a> Template<'a> {
    pub fn new(setting: &'a Setting<'a>, snag: &'a Snag, workload: Option<&'a Workload>) -> Self {
        // `fit` answers for a manifest's pod without storing its workload.
        let is_stored = snag.pod.owner.is_some();
        let spec = workload.filter(|_| is_stored).map_or(&snag.pod.spec, |workload| &workload.template.spec);
        Self { setting, snag, workload, spec, is_in_file: setting.brought.contains(&snag.workload.to_string()) }
    }

    pub fn for_unschedulable(&self, diagnosis: &Diagnosis, cluster: &Cluster) -> Vec<Proposal> {
        let is_cause = |plugin: Plugin| diagnosis.groups.iter().any(|group| has_only(group, &[plugin]));
        let hard_spread =
            || self.spec.placement.spread.iter().filter(|rule| rule.required && is_cause(Plugin::PodTopologySpread));
        let mut all = proposals(self.no_surge().filter(|_| self.is_rolling_out()));
        all.extend(proposals(
            self.recreate().filter(|_| self.is_rolling_out() && is_cause(Plugin::VolumeRestrictions)),
        ));
        all.extend(proposals(
            hard_spread().filter(|rule| !rule.honors_taints).filter_map(|rule| self.honor_taints(rule)),
        ));
        all.push(Proposal::Grow(Market::Copies));
        let mut steps: Vec<Step> = uncordon(diagnosis, cluster).into_iter().collect();
        steps.extend(self.lower_requests(diagnosis));
        steps.extend(diagnosis.groups.iter().filter_map(|group| self.tolerate(group, cluster)).take(2));
        steps.extend(hard_spread().filter_map(|rule| self.soften_spread(rule)));
        steps.extend(self.soften_anti_affinity().filter(|_| is_cause(Plugin::InterPodAffinity)));
        all.extend(proposals(steps));
        all.push(Proposal::Grow(Market::Custom));
        all.extend(proposals(
            self.spec.placement.node_selector.iter().filter_map(|(key, _)| self.drop_selector(key, cluster)),
        ));
        all
    }

    fn is_rolling_out(&self) -> bool {
        let Some((_, end)) = scene(self.snag) else { return true };
        let sets = end.workloads.children(&self.snag.workload).filter(|set| set.replicas() > 0);
        sets.count() > 1 || self.snag.workload.kind == WorkloadKind::DaemonSet
    }

    fn patch(&self, kind: &'static str, change: &str, spec: Value) -> Option<Step> {
        let workload = &self.snag.workload;
        let target = match workload.kind {
            _ if self.snag.is_described => return None,
            WorkloadKind::Pod => Kind::Pod,
            WorkloadKind::Deployment | WorkloadKind::StatefulSet | WorkloadKind::DaemonSet => {
                Kind::of_workload(&workload.kind)?
            }
            WorkloadKind::Job if self.is_in_file => Kind::Job,
            _ => return None,
        };
        let key = Key::new(workload.namespace.clone(), workload.name.clone());
        let place = if self.is_in_file {
            ", in the manifest"
        } else if target == Kind::Pod {
            ", and create it again"
        } else {
            ""
        };
        let step = Step::patch(kind, (target, &key), &format!("{change}{place}"), json!({"spec": spec}));
        let step = Step { workload: Some(workload.clone()), ..step };
        Some(if place.is_empty() { step } else { step.without_command() })
    }

    fn patch_pod(&self, kind: &'static str, change: &str, spec: Value) -> Option<Step> {
        let is_pod = self.snag.workload.kind == WorkloadKind::Pod;
        self.patch(kind, change, if is_pod { spec } else { json!({"template": {"spec": spec}}) })
    }

    pub fn no_surge(&self) -> Option<Step> {
        no_surge(self.workload?, |change, spec| self.patch("strategy", change, spec))
    }

    pub fn recreate(&self) -> Option<Step> {
        let spec = json!({"strategy": {"type": "Recreate", "rollingUpdate": null}});
        let step = self
            .patch("strategy", "use the Recreate strategy", spec)
            .filter(|_| self.snag.workload.kind == WorkloadKind::Deployment)?;
        Some(step.causing("every rollout stops all the old pods before it starts a new one"))
    }

    /// A patch finds a constraint by its key, so it cannot tell two with the same key apart.
    fn patch_spread(&self, kind: &'static str, rule: &Spread, field: &str, value: &str) -> Option<Step> {
        let key = &rule.topology_key;
        self.spec.placement.spread.iter().filter(|other| other.topology_key == *key).exactly_one().ok()?;
        let mut entry =
            json!({"topologyKey": key.as_str(), "maxSkew": rule.max_skew, "whenUnsatisfiable": "DoNotSchedule"});
        entry[field] = value.into();
        let step = self.patch_pod(
            kind,
            &format!("set {field}: {value} on its {key} spread"),
            json!({"topologySpreadConstraints": [entry]}),
        )?;
        Some(Step { slot: format!("{} {key}", step.slot), ..step })
    }

    fn honor_taints(&self, rule: &Spread) -> Option<Step> {
        let step = self.patch_spread("honor-taints", rule, "nodeTaintsPolicy", "Honor")?;
        Some(step.causing(
            "a domain whose nodes are all cordoned or tainted stops counting, and pods do not move back to it",
        ))
    }

    fn soften_spread(&self, rule: &Spread) -> Option<Step> {
        let step = self
            .patch_spread("spread", rule, "whenUnsatisfiable", "ScheduleAnyway")
            .filter(|_| rule.min_domains == 1)?;
        Some(step.causing("the spread becomes a preference, so it can end up uneven"))
    }

    fn soften_anti_affinity(&self) -> Option<Step> {
        let terms = &self.spec.placement.pod_terms;
        terms.iter().find(|term| term.kind == TermKind::RequiredAntiAffinity)?;
        let preferred = terms.iter().filter_map(|term| match term.kind {
            TermKind::RequiredAntiAffinity => Some(json!({"weight": 100, "podAffinityTerm": term_json(term)})),
            TermKind::PreferredAntiAffinity(weight) => {
                Some(json!({"weight": weight, "podAffinityTerm": term_json(term)}))
            }
            _ => None,
        });
        let anti = json!({
            "requiredDuringSchedulingIgnoredDuringExecution": null,
            "preferredDuringSchedulingIgnoredDuringExecution": preferred.collect::<Vec<_>>(),
        });
        let step = self.patch_pod(
            "anti-affinity",
            "make its anti-affinity preferred",
            json!({"affinity": {"podAntiAffinity": anti}}),
        )?;
        Some(step.causing("pods that were kept apart may then fail together"))
    }

    fn tolerate(&self, group: &NodeGroup, cluster: &Cluster) -> Option<Step> {
        let node = cluster
            .nodes
            .named(group.nodes.first()?)
            .filter(|node| has_only(group, &[Plugin::TaintToleration]) && !node.is_control_plane())?;
        let repels =
            |taint: &&Taint| taint.forbids_scheduling() && !taint.is_tolerated_by(&self.snag.pod.spec.tolerations);
        let taints: Vec<&Taint> = node.taints.iter().filter(repels).collect();
        if taints.is_empty() || taints.iter().any(|taint| whatif_sim::hypothetical::is_passing(taint)) {
            return None;
        }
        let (change, effect) = (
            format!("tolerate {}", taints.iter().join(" and ")),
            "it may then run on nodes that were set aside for other pods",
        );
        if self.snag.is_described {
            let added = taints.iter().map(ToString::to_string).join(",");
            let mut all = self.setting.question.get("tolerations")?.as_array()?.clone();
            all.push(added.as_str().into());
            return Some(
                Step::fields("tolerate", change, json!({"tolerations": all}), &["--toleration", &added])
                    .causing(effect),
            );
        }
        let is_default = |it: &&Toleration| {
            it.seconds == Some(300)
                && it.key.as_ref().is_some_and(|key| [keys::NOT_READY, keys::UNREACHABLE].contains(&key.as_str()))
        };
        let added = taints.iter().map(|taint| Toleration {
            value: Some(taint.value.clone()),
            ..Toleration::of_key(&taint.key, taint.effect)
        });
        let all: Vec<Value> = self
            .spec
            .tolerations
            .iter()
            .filter(|it| !is_default(it))
            .cloned()
            .chain(added)
            .map(|it| toleration_json(&it))
            .collect();
        Some(self.patch_pod("tolerate", &change, json!({"tolerations": all}))?.causing(effect))
    }

    /// A lone pod by what the nearest node lacks, and then by more, but never below half.
    fn lower_requests(&self, diagnosis: &Diagnosis) -> Vec<Step> {
        let Some(miss) = diagnosis.nearest_miss.as_ref().filter(|miss| miss.rules.is_empty()) else {
            return Vec::new();
        };
        let Some((first, _)) = miss.shortfalls.first() else { return Vec::new() };
        let main = self.spec.containers.iter().filter(|container| container.role == Role::Main);
        let Some(container) = main.max_by_key(|container| container.requests.amount(first)) else { return Vec::new() };
        let has_siblings = self.workload.is_some_and(|workload| workload.replicas() > 1);
        let lowered_to = |percent: i64| {
            let lower = |(name, lack): &(Sym, i64)| {
                let (grain, from) = (GRAIN.iter().find(|(known, _)| name == known)?.1, container.requests.amount(name));
                let share = from / 100 * percent + from % 100;
                // Each replica that shrinks makes room too, so a smaller cut may do.
                let to = if has_siblings { share } else { share.min(from - lack) } / grain * grain;
                (to > 0 && to >= from / 2 / grain * grain).then(|| (name.clone(), from, to))
            };
            self.requests_step(&container.name, &miss.shortfalls.iter().map(lower).collect::<Option<Vec<_>>>()?)
        };
        if has_siblings { [90, 75, 50] } else { [100, 75, 50] }.into_iter().filter_map(lowered_to).dedup().collect()
    }

    fn requests_step(&self, container: &Sym, changes: &[(Sym, i64, i64)]) -> Option<Step> {
        let spell = |name: &str, amount| resource::quantity(name, amount).to_string();
        let each = changes
            .iter()
            .map(|(name, from, to)| format!("{name} request {} → {}", spell(name, *from), spell(name, *to)));
        let requests: Map<String, Value> =
            changes.iter().map(|(name, _, to)| (name.to_string(), spell(name, *to).into())).collect();
        let step = if self.snag.is_described {
            let flags: Vec<String> =
                changes.iter().flat_map(|(name, _, to)| [format!("--{name}"), spell(name, *to)]).collect();
            Step::fields(
                "requests",
                each.format(" and ").to_string(),
                requests.into(),
                &flags.iter().map(String::as_str).collect_vec(),
            )
        } else {
            let containers = json!([{"name": container.as_str(), "resources": {"requests": requests}}]);
            self.patch_pod("requests", &each.format(" and ").to_string(), json!({"containers": containers}))?
        };
        Some(step.causing("its real usage was not checked: it may be starved, or evicted under pressure"))
    }

    /// Only a selector that leaves the pod next to no choice, or one zone.
    fn drop_selector(&self, key: &Sym, cluster: &Cluster) -> Option<Step> {
        let value = self.spec.placement.node_selector.get(key)?;
        let matching = cluster.nodes.meeting(&[whatif_model::Requirement::equals(key.clone(), value.clone())]);
        let change = format!("drop the node selector {key}={value}");
        let step = self
            .patch_pod("selector", &change, json!({"nodeSelector": {key.as_str(): null}}))
            .filter(|_| matching.len() <= 1 || *key == keys::ZONE || *key == keys::BETA_ZONE)?;
        Some(step.causing("it must be able to run on other nodes, which was not checked"))
    }
}

/// Lets a rollout free the room that it needs.
pub(super) fn no_surge(workload: &Workload, patch: impl FnOnce(&str, Value) -> Option<Step>) -> Option<Step> {
    let (field, strategy) = match workload.controller {
        ControllerSpec::Deployment { strategy, .. } => ("strategy", strategy),
        ControllerSpec::DaemonSet { strategy } => ("updateStrategy", strategy),
        _ => return None,
    };
    let surges = matches!(strategy, Strategy::Rolling { max_surge, .. } if !matches!(max_surge, IntOrPercent::Count(0) | IntOrPercent::Percent(0)));
    let spec = json!({field: {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}});
    let step = patch("roll out with maxSurge 0 and maxUnavailable 1", spec).filter(|_| surges)?;
    Some(step.causing(if workload.replicas() == 1 && field == "strategy" {
        "it is down during each rollout"
    } else {
        "it is one pod short during each rollout"
    }))
}

fn has_only(group: &NodeGroup, plugins: &[Plugin]) -> bool {
    group.obstacles.iter().all(|obstacle| plugins.contains(&obstacle.plugin))
}

fn uncordon(diagnosis: &Diagnosis, cluster: &Cluster) -> Option<Step> {
    let groups = diagnosis.groups.iter().filter(|group| has_only(group, &[Plugin::NodeUnschedulable]));
    let is_fit = |name: &&Sym| {
        cluster.nodes.named(name).is_some_and(|node| node.unschedulable && node.is_ready() && !node.deleting)
    };
    let name = groups.flat_map(|group| &group.nodes).find(is_fit)?;
    let step = Step::patch(
        "uncordon",
        (Kind::Node, &Key::new("", name.clone())),
        "uncordon it",
        json!({"spec": {"unschedulable": false}}),
    );
    Some(step.causing("find out first why it was cordoned"))
}

fn without_blanks(mut object: Value) -> Value {
    let is_blank = |value: &Value| value.is_null() || value.as_array().is_some_and(Vec::is_empty);
    object.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !is_blank(value)));
    object
}

fn toleration_json(it: &Toleration) -> Value {
    without_blanks(json!({
        "key": it.key.as_deref(),
        "operator": if it.value.is_some() { "Equal" } else { "Exists" },
        "value": it.value.as_deref(),
        "effect": it.effect.map(|effect| format!("{effect:?}")),
        "tolerationSeconds": it.seconds,
    }))
}

fn strings(syms: &[Sym]) -> Vec<&str> {
    syms.iter().map(Sym::as_str).collect()
}

fn selector_json(selector: &Selector) -> Value {
    let (equal, others): (Vec<_>, Vec<_>) =
        selector.requirements().iter().partition(|it| it.operator == Operator::In && it.values.len() == 1);
    let labels: Map<String, Value> =
        equal.iter().map(|it| (it.key.to_string(), it.values[0].as_str().into())).collect();
    let expression = |it: &&whatif_model::Requirement| {
        without_blanks(
            json!({"key": it.key.as_str(), "operator": format!("{:?}", it.operator), "values": strings(&it.values)}),
        )
    };
    without_blanks(
        json!({"matchLabels": (!labels.is_empty()).then_some(labels), "matchExpressions": others.iter().map(expression).collect_vec()}),
    )
}

fn term_json(term: &PodTerm) -> Value {
    without_blanks(json!({
        "topologyKey": term.topology_key.as_str(),
        "labelSelector": term.selector.as_ref().map(selector_json),
        "namespaces": strings(&term.namespaces),
        "namespaceSelector": term.namespace_selector.as_ref().map(selector_json),
        "matchLabelKeys": strings(&term.match_label_keys),
        "mismatchLabelKeys": strings(&term.mismatch_label_keys),
    }))
}
