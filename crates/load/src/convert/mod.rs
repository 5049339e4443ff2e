//! One object's JSON to the model, with the API's defaults.
//!
//! A conversion declares the fields that it reads with `wire!`, and is a function from them to the model. Each of those
//! fields must also be in the snapshot's allow-list. A custom kind is declared in [`vendors`], and needs no line here.

pub(crate) mod annotations;
mod budget;
mod container;
mod derived;
mod devices;
pub(crate) mod event;
pub(crate) mod fingerprint;
mod invalid;
mod job;
pub(crate) mod json;
pub(crate) mod memo;
pub mod mesh;
mod meta;
mod node;
pub mod other;
pub(crate) mod patch;
mod placement;
mod pod;
mod pod_spec;
mod pod_volume;
mod policy;
mod quoted;
mod replica;
mod route;
mod scalars;
mod selectors;
mod server;
mod service;
mod settings;
mod sleep;
mod storage;
pub mod vendors;
mod webhook;
mod wire;
mod workload;

pub use derived::derived_annotations;
pub use invalid::{Invalid, Step, show_path};
use meta::{Head, Whole};
pub(crate) use quoted::unquoted;
use serde::Deserialize;
use serde_path_to_error::Track;
use whatif_model::{Kind, Object, PodTemplate};
use wire::Fields;

pub const DEFAULT_NAMESPACE: &str = "default";

#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    pub kind: Kind,
    /// `None` is the current version.
    pub api_version: Option<&'a str>,
    pub json: &'a [u8],
    /// For an object that names no namespace.
    pub default_namespace: &'a str,
}

/// `None` for an object that no answer reads, such as an event that is not a warning.
pub fn object(input: Input<'_>) -> Result<Option<Object>, Invalid> {
    match input.kind {
        Kind::Node => input.convert(node::node),
        Kind::Pod => replica::pod(input).map(|pod| Some(pod.into())),
        Kind::Namespace => input.convert(policy::namespace),
        Kind::Deployment => input.convert(workload::deployment),
        Kind::ReplicaSet => input.convert(workload::replica_set),
        Kind::ReplicationController => input.convert(workload::replication_controller),
        Kind::StatefulSet => input.convert(workload::stateful_set),
        Kind::DaemonSet => input.convert(workload::daemon_set),
        Kind::Job => input.convert(job::job),
        Kind::CronJob => input.convert(job::cron_job),
        Kind::PodDisruptionBudget => input.convert(budget::budget),
        Kind::HorizontalPodAutoscaler => input.convert(workload::autoscaler),
        Kind::Service => input.convert(service::service),
        Kind::Ingress
        | Kind::IngressClass
        | Kind::Gateway
        | Kind::HttpRoute
        | Kind::GrpcRoute
        | Kind::TcpRoute
        | Kind::TlsRoute
        | Kind::TargetGroupBinding
        | Kind::AutoModeBinding => input.convert(route::route),
        Kind::VirtualService | Kind::OpenShiftRoute | Kind::IngressRoute | Kind::HttpProxy => {
            input.convert(route::of_proxy)
        }
        Kind::PriorityClass => input.convert(policy::priority_class),
        Kind::RuntimeClass => input.convert(policy::runtime_class),
        Kind::LimitRange => input.convert(policy::limit_range),
        Kind::ResourceQuota => input.convert(policy::quota),
        Kind::ValidatingWebhookConfiguration | Kind::MutatingWebhookConfiguration => {
            input.convert(webhook::configuration)
        }
        Kind::DeviceClass => input.convert(devices::class),
        Kind::ResourceSlice => input.convert(devices::slice),
        Kind::ResourceClaimTemplate => input.convert(devices::template),
        Kind::ResourceClaim => input.convert(devices::claim),
        Kind::PersistentVolumeClaim => input.convert(storage::claim::claim),
        Kind::PersistentVolume => input.convert(storage::volume::volume),
        Kind::StorageClass => input.convert(storage::volume::class),
        Kind::CsiDriver => input.convert(storage::csi::driver),
        Kind::CsiNode => input.convert(storage::csi::node),
        Kind::CsiStorageCapacity => input.convert(storage::csi::capacity),
        Kind::VolumeAttachment => input.convert(storage::csi::attachment),
        Kind::VolumeSnapshot => input.convert(storage::claim::snapshot),
        Kind::VolumeSnapshotContent => input.convert(storage::claim::snapshot_content),
        Kind::Event => input.read().map(|(head, body)| event::warning(&head, body).map(Object::from)),
        Kind::Custom(_) if !input.kind.names().is_empty() && !is_named(input) => Ok(None),
        Kind::Custom(_) => {
            vendors::custom_kinds().find(|it| it.kind == input.kind).map_or(Ok(None), |it| (it.convert)(input))
        }
    }
}

/// The allow-list of annotations, for the model and for snapshots alike.
pub fn keeps_annotation(key: &str) -> bool {
    annotations::is_built_in(key) || vendors::ALL.iter().any(|vendor| vendor.annotations.contains(&key))
}

/// A pod template on its own, as custom workloads hold one. `holder` names that workload in an error.
pub(crate) fn template(holder: &str, json: &[u8]) -> Result<PodTemplate, Invalid> {
    let template: pod_spec::Template<'_> = parse(json).map_err(|error| Invalid::new(holder.to_owned(), &error))?;
    Ok(template.template(&template.metadata))
}

fn parse<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Result<T, serde_path_to_error::Error<serde_json::Error>> {
    // Tracking the path costs time, so only an object that has failed is read that way.
    match str::from_utf8(json).ok().and_then(|text| serde_json::from_str(text).ok()) {
        Some(parsed) => Ok(parsed),
        None => {
            let (mut reader, mut track) = (serde_json::Deserializer::from_slice(json), Track::new());
            let parsed = T::deserialize(serde_path_to_error::Deserializer::new(&mut reader, &mut track));
            let parsed = parsed.and_then(|parsed| reader.end().map(|()| parsed));
            parsed.map_err(|error| serde_path_to_error::Error::new(track.path(), error))
        }
    }
}

impl<'a> Input<'a> {
    pub fn new(kind: Kind, json: &'a [u8]) -> Self {
        Self { kind, api_version: None, json, default_namespace: DEFAULT_NAMESPACE }
    }

    fn convert<Body: Fields<'a>, T: Into<Object>>(
        self,
        convert: impl FnOnce(&Head<'a>, Body) -> T,
    ) -> Result<Option<Object>, Invalid> {
        self.read().map(|(head, body)| Some(convert(&head, body).into()))
    }

    fn read<Body: Fields<'a>>(self) -> Result<(Head<'a>, Body), Invalid> {
        let Whole { metadata, body } = parse(self.json).map_err(|error| Invalid::new(self.describe(), &error))?;
        Ok((Head { metadata, input: self }, body))
    }
}

/// Whether it is one of the few objects of its kind that are read.
pub(crate) fn is_named(input: Input<'_>) -> bool {
    input.read::<Nothing>().is_ok_and(|(head, _)| input.kind.reads(head.metadata.name()))
}

/// The body of an object of which only the metadata is read.
#[derive(Default)]
pub(crate) struct Nothing;

impl<'a> Fields<'a> for Nothing {
    fn read<M: serde::de::MapAccess<'a>>(&mut self, _: &wire::Text<'a>, _: &mut M) -> Result<bool, M::Error> {
        Ok(false)
    }
}
