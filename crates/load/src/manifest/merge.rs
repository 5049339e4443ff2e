//! A strategic merge of a document into a live object, on the fields that the model has.

use itertools::Itertools;
use whatif_model::{
    Container, ControllerSpec, Job, Placement, PodSpec, PodTemplate, Port, Probe, Role, Shared, Spread, StatefulSet,
    Strategy, Sym, TermKind, Unstructured, Workload, WorkloadKind,
};

use crate::convert::patch::Field;

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

/// For the items of a list that have nothing to merge, or whose patch strategy is `retainKeys`.
fn replace<T: Clone>(_: Field<'_>, _: &T, new: &T) -> T {
    new.clone()
}

/// Keeps the live status. `root` is the document.
pub(super) fn workload(root: Field<'_>, live: &Workload, new: &Workload) -> Workload {
    let spec = root.at(if live.key.kind == WorkloadKind::CronJob { "spec.jobTemplate.spec" } else { "spec" });
    let is_job = matches!(live.controller, ControllerSpec::Job(_) | ControllerSpec::CronJob(_));
    Workload {
        labels: root.at("metadata.labels").labels(&live.labels, &new.labels),
        replicas: spec.pick(if is_job { "parallelism" } else { "replicas" }, &live.replicas, &new.replicas),
        selector: if spec.at("selector").is_stated() { &new.selector } else { &live.selector }.clone(),
        template: template(spec.at("template"), &live.template, &new.template),
        min_ready: spec.pick("minReadySeconds", &live.min_ready, &new.min_ready),
        controller: controller(spec, &live.controller, &new.controller),
        ..live.clone()
    }
}

fn controller(spec: Field<'_>, live: &ControllerSpec, new: &ControllerSpec) -> ControllerSpec {
    match (live, new) {
        (
            ControllerSpec::Deployment { strategy: a, paused: was },
            ControllerSpec::Deployment { strategy: b, paused },
        ) => ControllerSpec::Deployment {
            strategy: strategy(spec.at("strategy"), *a, *b),
            paused: spec.pick("paused", was, paused),
        },
        (ControllerSpec::DaemonSet { strategy: a }, ControllerSpec::DaemonSet { strategy: b }) => {
            ControllerSpec::DaemonSet { strategy: strategy(spec.at("updateStrategy"), *a, *b) }
        }
        (ControllerSpec::StatefulSet(a), ControllerSpec::StatefulSet(b)) => ControllerSpec::StatefulSet(StatefulSet {
            parallel: spec.pick("podManagementPolicy", &a.parallel, &b.parallel),
            on_delete: spec.pick("updateStrategy.type", &a.on_delete, &b.on_delete),
            partition: spec.pick("updateStrategy.rollingUpdate.partition", &a.partition, &b.partition),
            max_unavailable: spec.pick(
                "updateStrategy.rollingUpdate.maxUnavailable",
                &a.max_unavailable,
                &b.max_unavailable,
            ),
            first_ordinal: spec.pick("ordinals.start", &a.first_ordinal, &b.first_ordinal),
            claim_templates: spec.pick("volumeClaimTemplates", &a.claim_templates, &b.claim_templates),
        }),
        (ControllerSpec::Job(a), ControllerSpec::Job(b)) => ControllerSpec::Job(Job {
            completions: spec.pick("completions", &a.completions, &b.completions),
            backoff_limit: spec.pick("backoffLimit", &a.backoff_limit, &b.backoff_limit),
            suspended: spec.pick("suspend", &a.suspended, &b.suspended),
            ..a.clone()
        }),
        _ => live.clone(),
    }
}

fn strategy(field: Field<'_>, live: Strategy, new: Strategy) -> Strategy {
    match (live, new) {
        (Strategy::Rolling { max_surge: a, max_unavailable: b }, Strategy::Rolling { max_surge, max_unavailable }) => {
            Strategy::Rolling {
                max_surge: field.pick("rollingUpdate.maxSurge", &a, &max_surge),
                max_unavailable: field.pick("rollingUpdate.maxUnavailable", &b, &max_unavailable),
            }
        }
        _ => field.pick("type", &live, &new),
    }
}

/// `field` has the `metadata` and the `spec` of a pod.
pub(super) fn template(field: Field<'_>, live: &PodTemplate, new: &PodTemplate) -> PodTemplate {
    PodTemplate {
        labels: field.at("metadata.labels").labels(&live.labels, &new.labels),
        annotations: field.at("metadata.annotations").labels(&live.annotations, &new.annotations),
        finalizers: field.at("metadata.finalizers").list(&live.finalizers, &new.finalizers, Sym::clone, replace),
        node: field.pick("spec.nodeName", &live.node, &new.node),
        spec: Shared::new(pod_spec(field.at("spec"), &live.spec, &new.spec)),
    }
}

fn pod_spec(spec: Field<'_>, a: &PodSpec, b: &PodSpec) -> PodSpec {
    let containers = |list: &str, is_main: bool| {
        let [a, b] = [a, b].map(|spec| {
            spec.containers.iter().filter(|it| (it.role == Role::Main) == is_main).cloned().collect::<Vec<_>>()
        });
        spec.at(list).list(&a, &b, |container| container.name.clone(), container)
    };
    PodSpec {
        containers: Shared::new([containers("initContainers", false), containers("containers", true)].concat()),
        placement: Shared::new(placement(spec, &a.placement, &b.placement)),
        tolerations: spec.pick("tolerations", &a.tolerations, &b.tolerations),
        volumes: spec.at("volumes").list(&a.volumes, &b.volumes, |volume| volume.name.clone(), replace),
        devices: spec.at("resourceClaims").list(&a.devices, &b.devices, |claim| claim.name.clone(), replace),
        requests: spec.at("resources.requests").resources(&a.requests, &b.requests),
        limits: spec.at("resources.limits").resources(&a.limits, &b.limits),
        overhead: spec.at("overhead").resources(&a.overhead, &b.overhead),
        // Admission gave a live pod these two from its PriorityClass, so a new class resets them.
        priority: spec.pick("priority", &spec.pick("priorityClassName", &a.priority, &b.priority), &b.priority),
        preempts: spec.pick("preemptionPolicy", &spec.pick("priorityClassName", &a.preempts, &b.preempts), &b.preempts),
        priority_class: spec.pick("priorityClassName", &a.priority_class, &b.priority_class),
        runtime_class: spec.pick("runtimeClassName", &a.runtime_class, &b.runtime_class),
        scheduler_name: spec.pick("schedulerName", &a.scheduler_name, &b.scheduler_name),
        scheduling_gates: spec.at("schedulingGates").list(
            &a.scheduling_gates,
            &b.scheduling_gates,
            Sym::clone,
            replace,
        ),
        readiness_gates: spec.pick("readinessGates", &a.readiness_gates, &b.readiness_gates),
        host_network: spec.pick("hostNetwork", &a.host_network, &b.host_network),
        termination_grace: spec.pick("terminationGracePeriodSeconds", &a.termination_grace, &b.termination_grace),
        active_deadline: spec.pick("activeDeadlineSeconds", &a.active_deadline, &b.active_deadline),
        unknown_fields: if b.unknown_fields.is_empty() { a } else { b }.unknown_fields.clone(),
        other: Some(other(spec, &a.other, &b.other)).filter(|it| !it.entries().is_empty()).unwrap_or_default(),
        totals: Default::default(),
    }
}

fn container(field: Field<'_>, a: &Container, b: &Container) -> Container {
    Container {
        name: a.name.clone(),
        image: field.pick("image", &a.image, &b.image),
        role: field.pick("restartPolicy", &a.role, &b.role),
        requests: field.at("resources.requests").resources(&a.requests, &b.requests),
        limits: field.at("resources.limits").resources(&a.limits, &b.limits),
        ports: field.at("ports").list(&a.ports, &b.ports, |port| port.container_port, port),
        readiness_probe: probe(field.at("readinessProbe"), a.readiness_probe, b.readiness_probe),
        startup_probe: probe(field.at("startupProbe"), a.startup_probe, b.startup_probe),
        pre_stop: field.pick("lifecycle.preStop", &a.pre_stop, &b.pre_stop),
        settings: a.settings.merged(&b.settings),
        other: other(field, &a.other, &b.other),
        // The model does not keep whether a timer came from `command`, `args` or `env`, so a new command replaces all.
        server: match ["command", "args"].iter().any(|key| field.at(key).is_mentioned()) {
            true => b.server,
            false => b.server.or(a.server),
        },
    }
}

fn other(field: Field<'_>, a: &Unstructured, b: &Unstructured) -> Unstructured {
    let keys = a.entries().iter().chain(b.entries()).map(|(key, _)| key).unique();
    let merged = keys.map(|key| {
        let (field, a, b) = (field.item(key), a.at(key), b.at(key));
        let value = match (a, b) {
            _ if key == "volumes" => {
                let volumes = field.list(a.items(), b.items(), |it| it.at("name").text().to_owned(), replace);
                Unstructured::List(Shared::new(volumes))
            }
            (Unstructured::Map(_), _) if field.is_stated() => other(field, a, b),
            _ => if field.is_mentioned() { b } else { a }.clone(),
        };
        let is_default = matches!(key.as_str(), "securityContext" | "lifecycle" | "volumes")
            && value.entries().is_empty()
            && value.items().is_empty();
        (key.clone(), if is_default { Unstructured::Absent } else { value })
    });
    merged.collect()
}

fn port(field: Field<'_>, a: &Port, b: &Port) -> Port {
    Port {
        name: field.pick("name", &a.name, &b.name),
        container_port: a.container_port,
        host_port: field.pick("hostPort", &a.host_port, &b.host_port),
        host_ip: field.pick("hostIP", &a.host_ip, &b.host_ip),
        protocol: field.pick("protocol", &a.protocol, &b.protocol),
    }
}

fn probe(field: Field<'_>, a: Option<Probe>, b: Option<Probe>) -> Option<Probe> {
    let Some((a, b)) = a.zip(b) else { return if field.is_mentioned() { b } else { a } };
    Some(Probe {
        initial_delay: field.pick("initialDelaySeconds", &a.initial_delay, &b.initial_delay),
        period: field.pick("periodSeconds", &a.period, &b.period),
        success_threshold: field.pick("successThreshold", &a.success_threshold, &b.success_threshold),
    })
}

fn placement(spec: Field<'_>, a: &Placement, b: &Placement) -> Placement {
    let affinity = spec.at("affinity");
    let is_replaced = |kind: TermKind| {
        let (side, strength) = match kind {
            TermKind::RequiredAffinity => ("podAffinity", REQUIRED),
            TermKind::RequiredAntiAffinity => ("podAntiAffinity", REQUIRED),
            TermKind::PreferredAffinity(_) => ("podAffinity", PREFERRED),
            TermKind::PreferredAntiAffinity(_) => ("podAntiAffinity", PREFERRED),
        };
        affinity.at(side).at(strength).is_mentioned()
    };
    let kept = a.pod_terms.iter().filter(|term| !is_replaced(term.kind));
    Placement {
        node_selector: spec.at("nodeSelector").labels(&a.node_selector, &b.node_selector),
        required_nodes: affinity.at("nodeAffinity").pick(REQUIRED, &a.required_nodes, &b.required_nodes),
        preferred_nodes: affinity.at("nodeAffinity").pick(PREFERRED, &a.preferred_nodes, &b.preferred_nodes),
        pod_terms: kept.chain(&b.pod_terms).cloned().collect(),
        spread: spec.at("topologySpreadConstraints").list(&a.spread, &b.spread, |it| it.topology_key.clone(), spread),
    }
}

fn spread(field: Field<'_>, a: &Spread, b: &Spread) -> Spread {
    Spread {
        max_skew: field.pick("maxSkew", &a.max_skew, &b.max_skew),
        required: field.pick("whenUnsatisfiable", &a.required, &b.required),
        selector: field.pick("labelSelector", &a.selector, &b.selector),
        match_label_keys: field.pick("matchLabelKeys", &a.match_label_keys, &b.match_label_keys),
        min_domains: field.pick("minDomains", &a.min_domains, &b.min_domains),
        honors_node_affinity: field.pick("nodeAffinityPolicy", &a.honors_node_affinity, &b.honors_node_affinity),
        honors_taints: field.pick("nodeTaintsPolicy", &a.honors_taints, &b.honors_taints),
        ..b.clone()
    }
}
