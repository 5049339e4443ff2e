//! The order in which a merge reaches the cluster. Releases go side by side, each a wave at a time, and a wave
//! starts once the one before it is healthy.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use whatif_load::manifest::{self, Mode};
use whatif_model::{Edit, Kind, Object, Owner, WorkloadKind};
use whatif_sim::World;
use whatif_sim::questions::apply::{self as sim, Submitted};

use super::diff::{Diff, Fate};
use super::prune::{self, Marks, Removal};
use super::release::{Phase, PlanRelease, Wave};
use crate::input::manifest::title_of;
use crate::questions::apply::{AppliedObject, ApplyQuestion, ApplyResult, Results};
use crate::questions::prelude::*;
use crate::scenario::applied::title;

#[derive(Default)]
struct Step<'a> {
    objects: Vec<manifest::Manifest>,
    /// Those that cannot be read as their kind, with why.
    invalid: Vec<(&'a str, &'a str)>,
    removals: Vec<&'a Removal>,
}

struct Queue<'a> {
    release: &'a PlanRelease,
    steps: BTreeMap<Wave, Step<'a>>,
}

pub(super) struct Schedule<'a> {
    queues: Vec<Queue<'a>>,
    /// Among the objects that are sent: those that declare a release, with the release that has them.
    declarations: BTreeMap<&'a str, &'a str>,
    /// The hooks that are due.
    pub hooks: BTreeSet<&'a str>,
    /// All that is sent, but for what declares a release, and the namespaces that releases create.
    pub objects: Vec<manifest::Manifest>,
}

impl<'a> Schedule<'a> {
    pub fn new(
        diff: &'a Diff,
        removals: &'a [Removal],
        marks: &Marks<'_>,
        context: &Context<'_>,
        namespace: &str,
    ) -> Self {
        let mut queues: BTreeMap<&str, Queue<'a>> = BTreeMap::new();
        let (mut hooks, mut declarations, mut objects) = (BTreeSet::new(), BTreeMap::new(), Vec::new());
        for (item, read) in diff.sent.iter().map(|(at, read)| (&diff.head.items[*at], read)) {
            let (release, title) = (diff.head.release_of(item), item.title.as_str());
            let is_hook = release.tool.is_hook(&item.document);
            let is_installed = || {
                diff.base.as_ref().is_some_and(|base| base.release(&release.name).is_some())
                    || prune::live_objects(marks, release, namespace).next().is_some()
            };
            let queue = queues.entry(&release.name).or_insert(Queue { release, steps: BTreeMap::new() });
            for wave in release.tool.waves(&item.document, is_hook && is_installed()) {
                let step = queue.steps.entry(wave).or_default();
                match read {
                    Ok(object) => step.objects.push(object.clone()),
                    Err(why) => step.invalid.push((title, why)),
                }
                hooks.extend(is_hook.then_some(title));
            }
            let is_declaration = diff.head.release(title).is_some();
            objects.extend(read.iter().filter(|_| !is_declaration && (!is_hook || hooks.contains(title))).cloned());
            declarations.extend(is_declaration.then_some((title, release.name.as_str())));
        }
        for queue in queues.values_mut().filter(|it| it.release.create_namespace) {
            let name = queue.release.namespace.as_deref().unwrap_or(namespace);
            let text =
                serde_json::json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}).to_string();
            if let Ok(made) = manifest::parse(&queue.release.name, &text, name)
                && !context.cluster.namespaces.contains(&name.into())
            {
                objects.extend(made.iter().cloned());
                queue.steps.entry((Phase::Before, i32::MIN)).or_default().objects.extend(made);
            }
        }
        for removal in removals.iter().filter(|it| it.fate == Fate::Pruned) {
            let known = [Some(&diff.head), diff.base.as_ref()]
                .into_iter()
                .flatten()
                .find_map(|it| it.release(&removal.release));
            let Some(release) = known else { continue };
            let steps = &mut queues.entry(&release.name).or_insert(Queue { release, steps: BTreeMap::new() }).steps;
            let last = steps.keys().rfind(|wave| wave.0 == Phase::Sync).copied().unwrap_or((Phase::Sync, 0));
            steps.entry(last).or_default().removals.push(removal);
        }
        Self { queues: queues.into_values().collect(), declarations, hooks, objects }
    }

    /// What is never sent has no result.
    pub fn deliver(&self, context: &mut Context<'_>, world: &mut World) -> Result<Results, Error> {
        let mut left: Vec<VecDeque<&Step<'_>>> = self.queues.iter().map(|it| it.steps.values().collect()).collect();
        // For each release that has not finished, the results that its next wave waits for.
        let mut open: BTreeMap<&str, std::ops::Range<usize>> =
            self.queues.iter().map(|it| (it.release.name.as_str(), 0..0)).collect();
        let (mut results, mut declared) = (Results::new(), BTreeSet::new());
        loop {
            let mut is_moving = false;
            for (Queue { release, .. }, left) in self.queues.iter().zip(&mut left) {
                let name = release.name.as_str();
                let is_declared =
                    self.declarations.get(name).is_none_or(|holder| *holder == name || declared.contains(name));
                let may_start = is_declared && release.after.iter().all(|other| !open.contains_key(other.as_str()));
                let Some(last) = open.get(name).filter(|_| may_start).map(|last| &mut results[last.clone()]) else {
                    continue;
                };
                if !last.iter().all(|(object, workload)| is_healthy(world, object, workload.as_ref())) {
                    continue;
                }
                self.end_hooks(world, last);
                is_moving = true;
                let (start, Some(step)) = (results.len(), left.pop_front()) else {
                    open.remove(name);
                    continue;
                };
                results.extend(self.send(context, world, release, step));
                declared.extend(
                    results[start..]
                        .iter()
                        .filter_map(|(it, _)| self.declarations.get_key_value(it.object.as_str()))
                        .map(|it| *it.0),
                );
                open.insert(name, start..results.len());
            }
            if !is_moving {
                return Ok(results);
            }
            world.settle()?;
        }
    }

    fn send(&self, context: &mut Context<'_>, world: &mut World, release: &PlanRelease, step: &Step<'_>) -> Results {
        for object in &step.objects {
            let is_forced = || {
                (release.force || release.tool.is_forced(&object.document))
                    && matches!(object.edit(world.cluster(), Mode::Apply), Edit::Refused(_))
            };
            if let Some(old @ (Object::Workload(_) | Object::Pod(_))) = &object.object
                && (release.tool.is_hook(&object.document) || is_forced())
            {
                let (kind, key) = old.identity();
                sim::submit(world, Edit::Delete(kind, key));
            }
        }
        let mut results = ApplyQuestion::submit(context, world, &step.objects);
        // An object of a kind that is not modelled is named as the releases name it.
        let titles: BTreeMap<String, String> =
            step.objects.iter().map(|it| (title(it), title_of(&it.document))).collect();
        results.iter_mut().for_each(|(it, _)| it.object = titles.get(&it.object).unwrap_or(&it.object).clone());
        let refusal = |(title, why): &(&str, &str)| {
            AppliedObject::titled((*title).to_owned(), &Submitted::Refused((*why).to_owned()))
        };
        results.extend(step.invalid.iter().map(|it| (refusal(it), None)));
        for Removal { title, id, .. } in &step.removals {
            let within = id
                .iter()
                .filter(|id| id.0 == Kind::Namespace)
                .flat_map(|id| prune::residents(world.cluster(), &id.1.name));
            for workload in within.collect_vec() {
                results.extend(
                    delete_workload(world, &workload)
                        .map(|it| (AppliedObject::titled(workload.to_string(), &it), Some(workload))),
                );
            }
            // A claim lasts for as long as pods use it.
            if let Some((kind, key)) = id.clone().filter(|id| id.0 != Kind::PersistentVolumeClaim) {
                sim::submit(world, Edit::Delete(kind, key));
            }
            results.push((
                AppliedObject::titled(title.clone(), &Submitted::Deleted),
                id.as_ref().and_then(|(kind, key)| kind.workload_named(key)),
            ));
        }
        results
    }

    /// A hook whose pod has started is taken to succeed, and gives its room back.
    fn end_hooks(&self, world: &mut World, wave: &mut [(AppliedObject, Option<Owner>)]) {
        for (_, workload) in wave.iter_mut().filter(|(object, _)| self.hooks.contains(object.object.as_str())) {
            workload.take_if(|it| runs_once(it)).into_iter().for_each(|hook| _ = delete_workload(world, &hook));
        }
    }
}

fn runs_once(workload: &Owner) -> bool {
    matches!(workload.kind, WorkloadKind::Job | WorkloadKind::Pod)
}

fn delete_workload(world: &mut World, workload: &Owner) -> Option<Submitted> {
    let (kind, key) = Kind::object_of(workload)?;
    Some(sim::submit(world, Edit::Delete(kind, key)))
}

fn is_healthy(world: &World, object: &AppliedObject, workload: Option<&Owner>) -> bool {
    match (object.result, workload) {
        (ApplyResult::Refused, _) => false,
        (ApplyResult::Deleted | ApplyResult::Ignored, _) | (_, None) => true,
        (_, Some(workload)) => {
            let rollout = sim::rollout(world, workload);
            rollout.completes && (!runs_once(workload) || rollout.available >= rollout.desired)
        }
    }
}
