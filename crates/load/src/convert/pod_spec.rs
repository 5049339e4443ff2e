//! Pod specs and templates, as written: defaults and admission are for whoever creates the pod.

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess};
use whatif_model::{self as model, DEFAULT_SCHEDULER, Placement, PodTemplate, Shared, Sym};

use super::container::{Container, Requirements, containers};
use super::derived;
use super::devices::Use;
use super::memo::memo;
use super::meta::Metadata;
use super::other;
use super::placement::{Affinity, Spread, Toleration, placement, tolerations};
use super::pod_volume::{self, Volume};
use super::scalars::{Amounts, Word, words};
use super::server::Unread;
use super::wire::{Fields, Map, Text, read_fields, syms, wire};

/// The other fields of a 1.34 pod spec, which do not bear on any answer.
const IRRELEVANT: [&str; 11] = [
    "dnsConfig",
    "dnsPolicy",
    "enableServiceLinks",
    "ephemeralContainers",
    "hostAliases",
    "hostname",
    "hostnameOverride",
    "imagePullSecrets",
    "serviceAccount",
    "setHostnameAsFQDN",
    "subdomain",
];

wire! {
    pub(crate) struct Template<'a> {
        metadata: Metadata<'a>,
        spec: PodSpec<'a>,
    }

    /// The part of a spec that replicas have in common.
    #[derive(Hash)]
    pub(crate) struct Shape<'a> {
        init_containers "initContainers": Vec<Container<'a>>,
        containers: Vec<Container<'a>>,
        node_selector "nodeSelector": Map<'a>,
        affinity: Affinity<'a>,
        spread "topologySpreadConstraints": Vec<Spread<'a>>,
        tolerations: Vec<Toleration<'a>>,
        volumes: Vec<Volume<'a>>,
        devices "resourceClaims": Vec<Use<'a>>,
        resources: Requirements<'a>,
        overhead: Amounts<'a>,
        priority: Option<i32>,
        priority_class "priorityClassName": Text<'a>,
        preemption "preemptionPolicy": Word<Preemption>,
        runtime_class "runtimeClassName": Text<'a>,
        scheduler_name "schedulerName": Text<'a>,
        scheduling_gates "schedulingGates": Vec<SchedulingGate<'a>>,
        readiness_gates "readinessGates": Vec<ReadinessGate<'a>>,
        host_network "hostNetwork": bool,
        termination_grace "terminationGracePeriodSeconds": Option<i64>,
        active_deadline "activeDeadlineSeconds": Option<i64>,
        security_context "securityContext": Unread<'a>,
        host_pid "hostPID": Unread<'a>,
        host_ipc "hostIPC": Unread<'a>,
        host_users "hostUsers": Unread<'a>,
        shares_processes "shareProcessNamespace": Unread<'a>,
        os: Unread<'a>,
        restart_policy "restartPolicy": Unread<'a>,
        service_account "serviceAccountName": Unread<'a>,
        mounts_token "automountServiceAccountToken": Unread<'a>,
    }

    #[derive(Hash)]
    pub(crate) struct SchedulingGate<'a> {
        name: Text<'a>,
    }

    #[derive(Hash)]
    pub(crate) struct ReadinessGate<'a> {
        condition "conditionType": Text<'a>,
    }
}

words! {
    pub(crate) enum Preemption { PreemptLowerPriority, Never }
}

#[derive(Default)]
pub(crate) struct PodSpec<'a> {
    pub node: Text<'a>,
    shape: Shape<'a>,
    unknown_fields: Vec<Text<'a>>,
}

impl<'de: 'a, 'a> Fields<'de> for PodSpec<'a> {
    #[inline]
    fn read<M: MapAccess<'de>>(&mut self, key: &Text<'de>, map: &mut M) -> Result<bool, M::Error> {
        if *key == "nodeName" {
            self.node = map.next_value::<Option<_>>()?.unwrap_or_default();
        } else if self.shape.read(key, map)? {
            if *key == "volumes" {
                self.shape.volumes.retain(|volume| !volume.is_token());
            }
        } else if IRRELEVANT.contains(&&**key) {
            return Ok(false);
        } else if map.next_value::<Option<IgnoredAny>>()?.is_some() {
            self.unknown_fields.push(key.clone());
        }
        Ok(true)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for PodSpec<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_fields(deserializer)
    }
}

impl PodSpec<'_> {
    /// `holder` is the metadata of the pod or workload that has this spec.
    pub fn spec(&self, holder: &Metadata<'_>) -> Shared<model::PodSpec> {
        let written = (&self.shape, &self.unknown_fields);
        let mut spec = memo!(Shared<model::PodSpec>).get(&written, || Shared::new(self.convert()));
        derived::restore(&holder.annotations.derived, &mut spec);
        spec
    }

    fn convert(&self) -> model::PodSpec {
        let shape = &self.shape;
        let Shape { init_containers: init, containers: main, node_selector, affinity, spread, .. } = shape;
        // The pods of a DaemonSet or a StatefulSet differ in one part, and still share the others.
        model::PodSpec {
            containers: memo!(Shared<Vec<model::Container>>).get(&(init, main), || containers(init, main).into()),
            placement: memo!(Shared<Placement>)
                .get(&(node_selector, affinity, spread), || placement(node_selector, affinity, spread).into()),
            tolerations: memo!(Shared<Vec<model::Toleration>>)
                .get(&shape.tolerations, || tolerations(&shape.tolerations).into()),
            volumes: shape.volumes.iter().filter_map(|volume| volume.source.volume()).collect(),
            requests: shape.resources.requests.resources(),
            limits: shape.resources.limits.resources(),
            overhead: shape.overhead.resources(),
            priority: shape.priority,
            priority_class: shape.priority_class.optional_sym(),
            preempts: shape.preemption.0.map(|policy| policy != Preemption::Never),
            runtime_class: shape.runtime_class.optional_sym(),
            scheduler_name: shape.scheduler_name.non_empty().filter(|name| *name != DEFAULT_SCHEDULER).map(Sym::new),
            scheduling_gates: shape.scheduling_gates.iter().map(|gate| gate.name.sym()).collect(),
            readiness_gates: shape.readiness_gates.iter().map(|gate| gate.condition.sym()).collect(),
            host_network: shape.host_network,
            // The API server turns a negative grace period into one second.
            termination_grace: shape.termination_grace.map(|seconds| if seconds < 0 { 1 } else { seconds }),
            active_deadline: shape.active_deadline,
            devices: shape.devices.iter().map(Use::device_use).collect(),
            unknown_fields: self.unknown_fields(),
            other: self.other(),
            totals: Default::default(),
        }
    }

    fn other(&self) -> model::Unstructured {
        let shape = &self.shape;
        let whole = [
            ("securityContext", &shape.security_context),
            ("hostPID", &shape.host_pid),
            ("hostIPC", &shape.host_ipc),
            ("hostUsers", &shape.host_users),
            ("shareProcessNamespace", &shape.shares_processes),
            ("os", &shape.os),
            ("restartPolicy", &shape.restart_policy),
            ("serviceAccountName", &shape.service_account),
            ("automountServiceAccountToken", &shape.mounts_token),
        ];
        // The pods of a DaemonSet or a StatefulSet each have a spec of their own, and all the same of this.
        let whole = memo!(model::Unstructured).get(&whole, || other::some(whole.map(other::field)));
        match pod_volume::volumes(&shape.volumes) {
            model::Unstructured::Absent => whole,
            volumes => whole.with("volumes", volumes),
        }
    }

    fn unknown_fields(&self) -> Vec<Sym> {
        let mut fields = syms(&self.unknown_fields);
        if self.shape.tolerations.iter().any(Toleration::is_numeric) {
            fields.push("tolerations with the operator Gt or Lt".into());
        }
        fields.sort();
        fields.dedup();
        fields
    }
}

impl Template<'_> {
    pub fn template(&self, holder: &Metadata<'_>) -> PodTemplate {
        PodTemplate {
            labels: self.metadata.labels.labels(),
            annotations: self.metadata.annotations.labels(),
            finalizers: syms(&self.metadata.finalizers),
            node: self.spec.node.optional_sym(),
            spec: self.spec.spec(holder),
        }
    }
}
