//! What becomes of a live workload that a manifest updates.

use std::sync::Arc;

use itertools::Itertools;
use whatif_model::{Cluster, FieldDigest, Fingerprint, Object, PodTemplate, Strategy, Warning, Workload, subtrees};

use super::applier::{Applier, Ownership};
use super::{Manifest, merge};
use crate::convert::fingerprint::{self, Path};
use crate::convert::json::Json;
use crate::convert::patch::PatchFields;

/// What is worth saying of how a manifest merges into the live workload.
#[derive(Clone, Debug, Default)]
pub struct Merging {
    /// `None` if nothing tells.
    pub applier: Option<Applier>,
    /// The workload falls from this many replicas to one, as the manifest no longer states any.
    pub drops_replicas: Option<u32>,
    pub doubts: Vec<Warning>,
}

pub(super) struct Update<'a> {
    pub cluster: &'a Cluster,
    pub manifest: &'a Manifest,
    pub document: &'a Json<'a>,
    pub live: &'a Workload,
    pub new: &'a Workload,
}

pub(super) struct Merged {
    pub workload: Workload,
    pub has_new_template: bool,
    pub states_program: bool,
}

impl Update<'_> {
    fn ownership(&self) -> Option<Ownership<'_>> {
        Some(Ownership::new(self.live.fingerprint.as_deref()?, self.manifest.via, self.manifest.previous.as_deref()))
    }

    fn is_autoscaled(&self) -> bool {
        self.cluster.autoscalers.in_namespace(&self.live.key.namespace).any(|it| it.target == self.live.key)
    }

    /// As `kubectl patch`, which removes only what it is told to.
    pub fn patched(&self) -> Merged {
        self.merged(&PatchFields::of(self.document), 0)
    }

    /// The error is the API server's reason for a refusal.
    pub fn applied(&self) -> Result<Merged, String> {
        let Some(ownership) = self.ownership() else { return Ok(self.patched()) };
        let conflicts = ownership.conflicts(self.document, self.new).into_iter().filter(|it| it.is_certain);
        let conflicts = conflicts.map(|it| format!("{} belongs to {:?}", it.field, it.manager.name)).collect_vec();
        if !conflicts.is_empty() {
            return Err(format!(
                "a server-side apply conflicts: {}. Take it out of the manifest, or pass --force-conflicts to the applier",
                conflicts.join(", ")
            ));
        }
        let merged = self.merged_as(&ownership);
        let rolling =
            merged.workload.fingerprint.as_ref().map(|it| it.subtree(Path::of("spec.strategy.rollingUpdate").id()));
        let keeps_rolling = ownership.is_server_side() && rolling.is_some_and(|fields| !fields.is_empty());
        if keeps_rolling && merged.workload.strategy() == Some(Strategy::Recreate) {
            return Err(
                "spec.strategy.rollingUpdate may not be set when the type is Recreate, and a server-side apply does \
                not remove the one that it never stated. Patch it away first"
                    .to_owned(),
            );
        }
        Ok(merged)
    }

    fn merged_as(&self, ownership: &Ownership<'_>) -> Merged {
        let owned = ownership.owned(self.document, self.is_autoscaled());
        self.merged(&PatchFields::of(self.document).owning(owned, ownership.is_server_side()), ownership.own)
    }

    /// `own` joins the owners of each field that is stated.
    fn merged(&self, fields: &PatchFields, own: u16) -> Merged {
        let Self { live, new, .. } = *self;
        let mut workload = merge::workload(fields.root(), live, new);
        let stated = new.fingerprint.as_deref().cloned().unwrap_or_default();
        workload.fingerprint = live.fingerprint.as_deref().map(|known| {
            Arc::new(Fingerprint {
                fields: merge_digests(fields, own, &known.fields, &stated.fields).into(),
                service: fields.root().pick("spec.serviceName", &known.service, &stated.service),
                ..known.clone()
            })
        });
        let has_new_template = match live.fingerprint.as_ref().zip(workload.fingerprint.as_ref()) {
            Some((old, new)) if !old.has_template_of(new) => true,
            // In a flat one, the fields below a deleted one cannot be found.
            Some((old, _)) if !old.is_flat || !fields.deletes_any() => false,
            _ => differs(&live.template, &workload.template),
        };
        if !has_new_template {
            workload.template = live.template.clone();
        }
        Merged { workload, has_new_template, states_program: fields.states_program }
    }

    fn merging(&self) -> Merging {
        let Some(ownership) = self.ownership() else { return Merging::default() };
        let (workload, merged) = (|| self.live.key.clone(), self.merged_as(&ownership));
        let unsettled = ownership.conflicts(self.document, self.new).into_iter().filter(|it| !it.is_certain);
        let conflict = |it: super::applier::Conflict| Warning::MayConflict {
            workload: workload(),
            field: it.field,
            manager: it.manager.name,
        };
        let mut merging =
            Merging { applier: ownership.applier, drops_replicas: None, doubts: unsettled.map(conflict).collect() };
        if let Some(known) = self.live.fingerprint.as_deref().filter(|_| !ownership.is_known() && !self.live.is_batch())
        {
            let other = self.merged_as(&Ownership::of_everything(known));
            let is_alike = other.has_new_template == merged.has_new_template
                && (&other.workload.controller, other.workload.min_ready)
                    == (&merged.workload.controller, merged.workload.min_ready)
                && !differs(&other.workload.template, &merged.workload.template)
                && security_contexts(&other.workload.template).eq(security_contexts(&merged.workload.template))
                && probe_handlers(&other.workload.template).eq(probe_handlers(&merged.workload.template));
            merging.doubts.extend((!is_alike).then(|| Warning::LiveFieldsKept { workload: workload() }));
        }
        let replicas = self.live.replicas();
        if self.new.replicas.is_none() && replicas > 1 && self.live.is_replicated() {
            let is_kept = merged.workload.replicas() == replicas;
            if !ownership.knows_replicas() {
                merging.doubts.push(Warning::ReplicasOwnerUnknown {
                    workload: workload(),
                    replicas,
                    is_kept,
                    is_grave: true,
                });
            } else if !is_kept {
                merging.drops_replicas = Some(replicas);
            }
        }
        merging
    }
}

impl Manifest {
    /// Says that `previous` is what was applied last, which a three-way merge reads from a Secret.
    pub fn follow(&mut self, previous: &Self) {
        let json = previous.document.root.to_json();
        self.previous = Some(fingerprint::stated_paths(&serde_json::from_slice(&json).unwrap_or_default()).into());
    }

    pub fn merging(&self, cluster: &Cluster) -> Merging {
        let Some(Object::Workload(new)) = &self.object else { return Merging::default() };
        let Some(live) = cluster.workloads.get(&new.key).filter(|_| !new.is_hook()) else { return Merging::default() };
        let json = self.document.root.to_json();
        let document = &serde_json::from_slice(&json).unwrap_or_default();
        Update { cluster, manifest: self, document, live, new }.merging()
    }

    /// The live workload as if it had this manifest's values, where a snapshot has withheld its own. `None` if the
    /// manifest states no such value.
    pub fn with_withheld_values(&self, cluster: &Cluster) -> Option<Workload> {
        let Some(Object::Workload(new)) = &self.object else { return None };
        let live = cluster.workloads.get(&new.key)?;
        let (known, stated) = (live.fingerprint.as_deref()?, new.fingerprint.as_deref()?);
        let fill = |field: &FieldDigest| match stated.subtree(field.path).first().and_then(|own| own.value()) {
            value @ Some(_) if field.value() == Some(Fingerprint::WITHHELD) => field.with_value(value),
            _ => *field,
        };
        let filled = Fingerprint { fields: known.fields.iter().map(fill).collect(), ..known.clone() };
        (filled != *known).then(|| Workload { fingerprint: Some(Arc::new(filled)), ..Workload::clone(live) })
    }
}

/// The merge that [`merge::workload`] does on the model, on digests of every field.
fn merge_digests(fields: &PatchFields, own: u16, live: &[FieldDigest], new: &[FieldDigest]) -> Vec<FieldDigest> {
    let (live, new) = (subtrees(live).collect_vec(), subtrees(new).collect_vec());
    let is_ambiguous = !new.is_empty()
        && [&live, &new].iter().any(|all| !all.iter().filter(|it| it[0].is_item()).map(|it| it[0].path).all_unique());
    let live = if is_ambiguous { Vec::new() } else { live };
    let kept = live.iter().enumerate().filter(|(_, it)| !fields.overrides(it[0].path));
    let kept = kept.map(|(position, it)| (position, [vec![it[0]], merge_digests(fields, own, &it[1..], &[])].concat()));
    let stated = new.iter().filter(|it| fields.states(it[0].path)).map(|it| {
        let position = live.iter().position(|old| old[0].path == it[0].path);
        let (owners, below) = position.map_or((0, &[][..]), |at| (live[at][0].owners, &live[at][1..]));
        let head = it[0].owned_by(owners | own);
        (position, [vec![head], merge_digests(fields, own, below, &it[1..])].concat())
    });
    fields.interleave(kept.collect(), stated.collect()).concat()
}

fn security_contexts(template: &PodTemplate) -> impl Iterator<Item = &whatif_model::Unstructured> {
    let spec = &template.spec;
    spec.containers.iter().map(|it| &it.other).chain([&spec.other]).map(|it| it.at("securityContext"))
}

/// A probe that keeps its old handler beside a new one is refused.
fn probe_handlers(template: &PodTemplate) -> impl Iterator<Item = usize> {
    let probes = template.spec.containers.iter().cartesian_product(["readinessProbe", "livenessProbe", "startupProbe"]);
    probes.map(|(container, probe)| container.other.at(probe).entries().len().max(1))
}

/// Whether the templates differ in a field that the model has.
pub(super) fn differs(a: &PodTemplate, b: &PodTemplate) -> bool {
    let plain = |template: &PodTemplate| {
        let mut template = template.clone();
        whatif_model::edit(&mut template.spec, |spec| {
            spec.termination_grace = Some(spec.grace());
            // These have the API's defaults in one and not in the other, and their digests tell.
            spec.other = Default::default();
            spec.edit_containers(|containers| containers.iter_mut().for_each(|it| it.other = Default::default()));
            spec.edit_placement(|placement| placement.pod_terms.sort_by_cached_key(|term| format!("{term:?}")));
        });
        template
    };
    a != b && plain(a) != plain(b)
}
