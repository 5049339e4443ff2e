//! What would `kubectl apply`, or `kubectl rollout restart`, do?

mod rollout;

use std::collections::BTreeSet;

use whatif_load::convert::DEFAULT_NAMESPACE;
use whatif_load::manifest::{self, Mode};
use whatif_load::tree;
use whatif_model::Seconds;
use whatif_model::{Cluster, Code, Sym, Workload};
use whatif_model::{Edit, Kind, Object, Owner, Warning};
use whatif_sim::World;
use whatif_sim::controllers::karpenter;
use whatif_sim::controllers::kubelet::never_ready;
use whatif_sim::controllers::scheduler::was_tight;
use whatif_sim::drain::DrainOptions;
use whatif_sim::questions::apply::{self as sim, Submitted};
use whatif_sim::report::Report;

pub use whatif_load::manifest::Applier;

pub use self::rollout::Rollout;
use self::rollout::amounts;
use super::lookup;
use crate::change::replacement::{self, NodeResult, UpgradedNode};
use crate::change::{Change, ChangeFailOn, Outcome, Watch};
use crate::change::{Detail, skew};
use crate::questions::prelude::*;
use crate::scenario::Amount;
use crate::scenario::applied::title;
pub use crate::scenario::applied::{AppliedObject, ApplyResult};
use crate::timers::TrafficSettings;

/// What would these objects do to the cluster? Give `manifest`, `restart` or both.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[schemars(extend("examples" = [{"restart": ["shop/Deployment/web"]}]))]
pub struct ApplyQuestion {
    /// The objects to create or update, as YAML or JSON.
    pub manifest: Option<Manifest>,
    /// The tool that applies them. By default, the one that each live object shows.
    pub via: Option<Applier>,
    /// Workloads to restart, such as `deploy/web`.
    pub restart: Vec<String>,
    /// Where to find `restart`, and to put objects that name no namespace.
    pub namespace: Option<String>,
    /// Nodes that are drained at the same time.
    pub during_drain: Vec<String>,
    /// The pods of each new template run, and never turn Ready.
    pub never_ready: bool,
    /// What else makes the answer a no.
    pub fail_on: Option<ChangeFailOn>,
    /// What specs do not show of shutdowns.
    pub traffic: TrafficSettings,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Apply {
    #[serde(flatten)]
    pub change: Change,
    /// In the order in which they were submitted.
    pub objects: Vec<AppliedObject>,
    /// For each workload among them.
    pub rollouts: Vec<Rollout>,
    /// The most that all pods together held beyond what they held at the start, terminating pods included.
    pub peak: Vec<Amount>,
    /// Whether the drain ends. Null without one.
    pub drain_completes: Option<bool>,
    /// The nodes that Karpenter replaces, as they no longer match their NodePool or node class.
    pub drifted: Vec<UpgradedNode>,
}

/// Each object, with its key if it is a workload.
pub(super) type Results = Vec<(AppliedObject, Option<Owner>)>;

/// How objects reach the API server: all at once for an apply, and wave by wave for a plan.
pub(super) type Delivery<'a> = &'a dyn Fn(&mut Context<'_>, &mut World) -> Result<Results, Error>;

impl Ask for ApplyQuestion {
    type Report = Apply;

    fn validate(&self) -> Result<(), Error> {
        if self.manifest.is_none() && self.restart.is_empty() {
            return Err(Error::invalid("manifest", "give a manifest, or a workload to restart"));
        }
        Ok(())
    }

    fn brings(&self) -> Option<&Manifest> {
        self.manifest.as_ref()
    }

    fn ask(&self, context: &mut Context<'_>) -> Result<Answer<Apply>, Error> {
        let objects = self.objects(context)?;
        let subject = if self.manifest.is_some() { "The apply" } else { "The restart" };
        let at_once: Delivery<'_> = &|context, world| Ok(Self::submit(context, world, &objects));
        Ok(self.release(context, subject, &objects, at_once)?.0)
    }
}

/// The namespaces that the objects need, and that neither they nor the cluster have.
fn missing_namespaces(cluster: &Cluster, objects: &[manifest::Manifest]) -> Vec<Warning> {
    // An object of an unknown kind that names no namespace may well have none.
    let needed = objects.iter().filter(|it| it.has_namespace || it.object.is_some()).map(|it| &it.key.namespace);
    let is_created =
        |name: &Sym| objects.iter().any(|it| matches!(&it.object, Some(Object::Namespace(it)) if it.name == *name));
    let needed = needed.unique().filter(|name| !name.is_empty() && *name != DEFAULT_NAMESPACE && !is_created(name));
    let warning = |name: &Sym| {
        let near = names::namespace(cluster, name).err()?.suggestions;
        // With no Namespace in the input, only a near miss is a sign of anything.
        (!cluster.namespaces.is_empty() || !near.is_empty())
            .then(|| Warning::NamespaceMissing { namespace: name.clone(), near })
    };
    needed.filter_map(warning).collect()
}

/// A release that has had the workload's autoscaler all along is unlikely to have stated `replicas` too.
fn ships_autoscaler(cluster: &Cluster, objects: &[manifest::Manifest], workload: &Owner) -> bool {
    let scales_it = |object: &manifest::Manifest| {
        let target = tree::field(&object.document.root, "spec.scaleTargetRef.name").and_then(tree::Node::as_str);
        object.key.namespace == workload.namespace && target == Some(&workload.name)
    };
    cluster.autoscalers.in_namespace(&workload.namespace).any(|it| it.target == *workload)
        && objects.iter().any(scales_it)
}

/// The live workloads whose templates the objects would change only in values that a snapshot withholds, each as it
/// would be if it had those values already.
fn perhaps_unchanged(cluster: &Cluster, objects: &[manifest::Manifest]) -> Vec<Workload> {
    let filled = |object: &manifest::Manifest| {
        let (live, mut fork) = (object.with_withheld_values(cluster)?, cluster.clone());
        fork.put(live.clone());
        let edit = object.edit(&fork, Mode::Apply);
        matches!(edit, Edit::Put { object: Object::Workload(new), .. } if new.revision == live.revision).then_some(live)
    };
    objects.iter().filter_map(filled).collect()
}

impl ApplyQuestion {
    fn objects(&self, context: &Context<'_>) -> Result<Vec<manifest::Manifest>, Error> {
        let Some(manifest) = &self.manifest else { return Ok(Vec::new()) };
        let mut objects = manifest.objects(context.default_namespace(self.namespace.as_deref()))?;
        objects.iter_mut().for_each(|object| object.via = self.via);
        if objects.is_empty() { Err(Error::invalid("manifest", "the manifest has no objects")) } else { Ok(objects) }
    }

    /// The answer, whose headline starts with `subject`, and the world as the objects leave it.
    pub(super) fn release(
        &self,
        context: &mut Context<'_>,
        subject: &str,
        objects: &[manifest::Manifest],
        deliver: Delivery<'_>,
    ) -> Result<(Answer<Apply>, World), Error> {
        context.warn(missing_namespaces(context.cluster, objects));
        let (withheld, warned) = (perhaps_unchanged(context.cluster, objects), context.warnings.len());
        let changed = self.simulate(context, context.world(), subject, deliver)?;
        let workloads = withheld.iter().map(|workload| workload.key.clone()).collect_vec();
        if changed.0.ok || withheld.is_empty() {
            context.warn(workloads.into_iter().map(|workload| Warning::ValuesWithheld { workload }));
            return Ok(changed);
        }
        // The no may come from a rollout that would not start.
        context.warnings.truncate(warned);
        context.observations = Default::default();
        let mut world = context.world();
        withheld.into_iter().for_each(|workload| world.amend(workload));
        let unchanged = self.simulate(context, world, subject, deliver)?;
        context.warn(unchanged.0.ok.then_some(Warning::FailsIfValuesDiffer { workloads, why: changed.0.headline }));
        Ok(unchanged)
    }

    fn simulate(
        &self,
        context: &mut Context<'_>,
        mut world: World,
        subject: &str,
        deliver: Delivery<'_>,
    ) -> Result<(Answer<Apply>, World), Error> {
        let mut results = deliver(context, &mut world)?;
        for name in &self.restart {
            let found = names::workload(world.cluster(), name, context.scope(self.namespace.as_deref()));
            let workload = lookup::top(world.cluster(), &found.map_err(|error| error.in_field("restart"))?);
            results.retain(|(object, own)| own.as_ref() != Some(&workload) || object.result == ApplyResult::Refused);
            results.push((
                AppliedObject::titled(workload.to_string(), &sim::restart(&mut world, &workload)),
                Some(workload),
            ));
        }
        let is_new = |object: &AppliedObject| matches!(object.result, ApplyResult::Created | ApplyResult::NewRevision);
        let renewed: Vec<&Owner> =
            results.iter().filter(|(object, _)| is_new(object)).filter_map(|(_, key)| key.as_ref()).collect();
        if self.never_ready {
            renewed.iter().for_each(|workload| never_ready(&mut world, workload));
        } else if !renewed.is_empty() && (self.manifest.is_some() || self.restart.is_empty()) {
            context.warn([Warning::AssumedReady]);
        }
        if !self.during_drain.is_empty() {
            let nodes = names::nodes(context.cluster, &self.during_drain, None);
            let nodes = nodes.map_err(|error| Error { field: Some("duringDrain".to_owned()), ..error })?;
            world.start_drain(&nodes, DrainOptions::default());
        }
        world.settle()?;

        let (mut report, (peaks, peak)) = (Report::of(&world), sim::peaks(&world));
        report.warnings.retain(|warning| warning.code() != Code::NamespaceMissing);
        // A workload that is deleted is meant to end with no pod.
        let deleted = results.iter().filter(|(object, _)| object.result == ApplyResult::Deleted);
        let deleted: BTreeSet<&Owner> = deleted.filter_map(|(_, workload)| workload.as_ref()).collect();
        report.workloads.retain(|health| !deleted.contains(&health.workload));
        let skews = skew::over_max_skew(&world, renewed.into_iter());
        let accepted =
            results.iter().filter(|(object, _)| !matches!(object.result, ApplyResult::Refused | ApplyResult::Ignored));
        let rollouts = accepted.filter_map(|(object, workload)| {
            let workload = workload.as_ref().filter(|it| !deleted.contains(it))?;
            Some(Rollout::new(workload, object.result, &sim::rollout(&world, workload), &report, peaks.get(workload)))
        });
        let rollouts: Vec<Rollout> = rollouts.unique_by(|rollout| rollout.workload.clone()).collect();
        let objects: Vec<AppliedObject> = results.into_iter().map(|(object, _)| object).collect();
        let drain_completes = (!self.during_drain.is_empty()).then_some(report.completes);
        report.completes &=
            rollouts.iter().all(|it| it.completes) && objects.iter().all(|it| it.result != ApplyResult::Refused);
        let drifted = karpenter::drifted(&world);
        report.completes &= drifted.iter().all(|node| node.result == NodeResult::Upgraded);
        report.seconds = drifted.iter().map(|node| node.ended).fold(report.settled_seconds, Seconds::max);
        if !drifted.is_empty() {
            replacement::drop_routine(&mut report);
        }
        context.observations.add(replacement::causes(context.cluster, &drifted));
        let mut apply = Apply {
            change: Change::new(context, &report),
            objects,
            rollouts,
            peak: amounts(&peak),
            drain_completes,
            drifted: drifted.iter().map(UpgradedNode::from).collect(),
        };
        apply.change.add_findings(skews);
        apply.change.add_findings(
            replacement::findings(&drifted).into_iter().chain(replacement::drift(&drifted, world.cluster())),
        );
        context.observations.is_tight = drain_completes.is_some() && report.is_ok() && was_tight(&world);
        let headline = Detail::headline(|detail| apply.headline(subject, detail));
        let keeps_replicas = apply.objects.iter().all(|it| it.drops_replicas.is_none());
        let answer = Answer::new(report.is_ok() && keeps_replicas, headline, apply);
        let watch = Watch { settings: &self.traffic, fail_on: self.fail_on, nodes: &[], noticed: None };
        let effect = watch.effect(context, &world)?;
        Ok((watch.complete(context, effect, answer, |report| &mut report.change)?, world))
    }

    pub(super) fn submit(context: &mut Context<'_>, world: &mut World, objects: &[manifest::Manifest]) -> Results {
        let mut results = Vec::new();
        for object in manifest::in_order(objects) {
            let mut merging = object.merging(world.cluster());
            for doubt in &mut merging.doubts {
                if let Warning::ReplicasOwnerUnknown { workload, is_kept: true, is_grave, .. } = doubt {
                    *is_grave = !ships_autoscaler(world.start(), objects, workload);
                }
            }
            context.warn(object.warnings().into_iter().chain(merging.doubts));
            let makes_pods = matches!(object.object, Some(Object::Workload(_) | Object::Pod(_)));
            if makes_pods {
                context.depends_on(Kind::of_workload(&object.workload().kind).as_slice());
            } else if object.template.is_some() {
                context.warn([Warning::ControllerNotSimulated { object: title(object) }]);
            }
            let mut edit = object.edit(world.cluster(), Mode::Apply);
            match whatif_sim::admission::review_manifest(world.cluster(), object, &edit) {
                Ok(doubts) => context.warn(doubts),
                Err(why) => edit = Edit::Refused(why),
            }
            let mut submitted = sim::submit(world, edit);
            let mut amended = object.clone();
            for patch in context.amendments.iter().filter(|patch| title(patch) == title(object)) {
                amended.amend(patch);
                let edit = match &amended.object {
                    // What this apply creates is not yet immutable.
                    Some(whole @ (Object::Workload(_) | Object::Pod(_))) if submitted == Submitted::Created => {
                        Edit::Recreate(whole.clone())
                    }
                    _ => patch.edit(world.cluster(), Mode::ApplyOrPatch),
                };
                submitted = match (submitted, sim::submit(world, edit)) {
                    (Submitted::Unchanged | Submitted::Configured, then) if then != Submitted::Unchanged => then,
                    (_, refused @ Submitted::Refused(_)) => refused,
                    (first, _) => first,
                };
            }
            let drops_replicas = merging
                .drops_replicas
                .filter(|_| !matches!(submitted, Submitted::Refused(_)) && amended.object == object.object);
            let applied =
                AppliedObject { via: merging.applier, drops_replicas, ..AppliedObject::new(object, &submitted) };
            results.push((applied, makes_pods.then(|| object.workload())));
        }
        results
    }
}

impl Apply {
    pub fn with_result(&self, result: ApplyResult) -> Vec<&String> {
        self.objects.iter().filter(|it| it.result == result).map(|it| &it.object).collect()
    }

    fn headline(&self, subject: &str, detail: Detail) -> String {
        let stuck: Vec<&String> = self.rollouts.iter().filter(|it| !it.completes).map(|it| &it.workload).collect();
        let (refused, harms) = (self.with_result(ApplyResult::Refused), self.change.harms(detail));
        let mut failures = Vec::new();
        failures.extend(
            (!refused.is_empty()).then(|| format!("the API server would refuse {}", detail.list(&refused, "object"))),
        );
        failures.extend(
            (!stuck.is_empty()).then(|| format!("the rollout of {} would stick", detail.list(&stuck, "workload"))),
        );
        let dropped = self.objects.iter().filter(|it| it.drops_replicas.is_some()).map(|it| &it.object).collect_vec();
        failures.extend(
            (!dropped.is_empty())
                .then(|| format!("the replicas of {} would fall to 1", detail.list(&dropped, "workload"))),
        );
        failures.extend((self.drain_completes == Some(false)).then(|| "the drain would hang".to_owned()));
        let held = self.drifted.iter().filter(|node| node.result == NodeResult::Stuck).count();
        let drifted = count(self.drifted.len(), "drifted node");
        failures.extend(
            (held > 0).then(|| format!("the replacement of {} of {drifted} would stick", words::thousands(held))),
        );
        failures.truncate(if detail == Detail::Gravest { 1 } else { usize::MAX });
        let time = words::duration(self.change.seconds);
        let subject =
            if self.drain_completes.is_some() { format!("{subject} and the drain") } else { subject.to_owned() };
        match (self.change.count(Outcome::Placed), self.change.count(Outcome::Removed)) {
            _ if !failures.is_empty() => {
                let failures = words::clauses(failures);
                format!("T{}{}{harms}.", &failures[1..], if harms.is_empty() { "" } else { ": " })
            }
            _ if !self.drifted.is_empty() => {
                let but = if harms.is_empty() { "" } else { ", but " };
                format!("Karpenter would replace {drifted} in about {time}{but}{harms}.")
            }
            _ if !harms.is_empty() => format!("{subject} would complete in about {time}, but {harms}."),
            _ if self.change.pods.is_empty() => format!("{subject} would start no rollout, and touch no pod."),
            (new @ 1.., 0) => format!("{subject} would complete in about {time}: {} would start.", count(new, "pod")),
            (0, old @ 1..) => format!("{subject} would complete in about {time}: {} would go.", count(old, "pod")),
            (new, old) => format!(
                "{subject} would complete in about {time}: {} would start, and {old} would go.",
                count(new, "pod")
            ),
        }
    }
}
