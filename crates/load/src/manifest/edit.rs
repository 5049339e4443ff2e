//! What applying a manifest would ask of the API server.

use std::sync::Arc;

use whatif_model::{
    Cluster, Edit, Fingerprint, Namespace, Node, NodeCondition, Object, Pod, PodDisruptionBudget, PodTemplate,
    ResourceQuota, Sym, Warning, Workload, WorkloadKind, keys,
};

use super::merge;
use super::{Manifest, immutable, validity};
use crate::convert::fingerprint::{self, Path};
use crate::convert::json::Json;
use crate::convert::patch::{Field, PatchFields, is_deletion};
use crate::convert::vendors::custom_kinds;
use crate::tree::field;

const RESTARTED_AT: &str = "kubectl.kubernetes.io/restartedAt";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// As `kubectl apply`.
    Apply,
    /// A whole object is applied, and part of one is merged in as by `kubectl patch`. `$patch: delete` deletes it.
    ApplyOrPatch,
}

/// The order in which to submit them: a claim needs its class, and a pod needs everything else.
pub fn in_order(manifests: &[Manifest]) -> Vec<&Manifest> {
    let mut ordered: Vec<&Manifest> = manifests.iter().collect();
    ordered.sort_by_key(|manifest| match manifest.object {
        Some(Object::Pod(_)) => 2,
        Some(Object::PersistentVolumeClaim(_)) => 1,
        _ => 0,
    });
    ordered
}

impl Manifest {
    pub fn edit(&self, cluster: &Cluster, mode: Mode) -> Edit {
        let (Some(object), json) = (&self.object, self.document.root.to_json()) else { return Edit::Ignored };
        let document: Json<'_> = serde_json::from_slice(&json).unwrap_or_default();
        let hook =
            document.get("metadata").and_then(|it| it.get("annotations")?.get(Workload::HELM_HOOK)).map(Json::text);
        let edit = match hook {
            _ if mode == Mode::ApplyOrPatch && is_deletion(&document) => {
                let (kind, key) = object.identity();
                return Edit::Delete(kind, key);
            }
            Some(events) if !events.contains("install") && !events.contains("upgrade") => return Edit::Ignored,
            // Helm deletes a hook's last run before the next.
            Some(_) if matches!(object, Object::Workload(_) | Object::Pod(_)) => return Edit::Recreate(object.clone()),
            _ => Submission { cluster, document: &document, mode }.edit(object),
        };
        match edit {
            Ok(Edit::Put { object, .. }) if let Some(why) = self.field_error(&object, cluster, mode) => {
                Edit::Refused(why)
            }
            edit => edit.unwrap_or_else(|why| Edit::Refused(why.to_owned())),
        }
    }

    /// Why validation would refuse it, by the same code as `check`. `merged` is the object as it would be stored.
    fn field_error(&self, merged: &Object, cluster: &Cluster, mode: Mode) -> Option<String> {
        let root = &self.document.root;
        let has_selector = field(root, "spec.selector").is_some();
        let workload = match merged {
            Object::PodDisruptionBudget(budget) => {
                return validity::of_budget(root, budget).pop().map(|error| error.problem);
            }
            Object::Workload(workload) => workload,
            _ => return None,
        };
        let is_new = cluster.workloads.get(&workload.key).is_none() && mode == Mode::Apply;
        let lacks_selector = !has_selector || workload.selector.as_ref().is_some_and(|it| it.is_empty());
        if is_new && lacks_selector && self.document.api_version.as_deref() == Some("apps/v1") {
            return Some("spec.selector: Required value".to_owned());
        }
        // A patch may omit the optional fields of a constraint, so its constraints are not validated.
        let spreads = field(root, "spec.template.spec.topologySpreadConstraints");
        let spreads = spreads.filter(|_| has_selector || mode == Mode::Apply).into_iter().flat_map(|list| list.items());
        let error = validity::of_strategy(root, workload).or_else(|| spreads.flat_map(validity::of_spread).next())?;
        Some(error.problem)
    }

    /// Merges a patch into this manifest's pod or workload, for a question that does not apply it.
    pub fn amend(&mut self, patch: &Self) {
        let json = patch.document.root.to_json();
        let fields = PatchFields::of(&serde_json::from_slice(&json).unwrap_or_default(), Box::default());
        self.object = match (&self.object, &patch.object) {
            (Some(Object::Workload(own)), Some(Object::Workload(new))) => {
                Some(merge::workload(fields.root(), own, new).into())
            }
            (Some(Object::Pod(own)), Some(Object::Pod(new))) => Some(merge_pod(fields.root(), own, new).into()),
            (Some(Object::ResourceQuota(own)), Some(Object::ResourceQuota(new))) => {
                Some(merge_quota(fields.root(), own, new).into())
            }
            _ => patch.object.clone(),
        };
    }

    /// The live workload as if it had this manifest's values, where a snapshot has withheld its own. `None` if the
    /// manifest states no such value.
    pub fn with_withheld_values(&self, cluster: &Cluster) -> Option<Workload> {
        let Some(Object::Workload(new)) = &self.object else { return None };
        let live = cluster.workloads.get(&new.key)?;
        let (known, stated) = (live.fingerprint.as_deref()?, digests(new)?);
        let fill = |field: &(u32, u32)| {
            let own = stated.iter().find(|(path, _)| *path == field.0);
            *own.filter(|_| field.1 == Fingerprint::WITHHELD).unwrap_or(field)
        };
        let filled = Fingerprint { template: known.template.iter().map(fill).collect(), ..known.clone() };
        (filled != *known).then(|| Workload { fingerprint: Some(Arc::new(filled)), ..Workload::clone(live) })
    }

    /// Says so if the live workload keeps fields that this manifest omits, because nothing records who set them.
    pub fn keeps_live_fields(&self, cluster: &Cluster) -> Option<Warning> {
        let Some(Object::Workload(new)) = &self.object else { return None };
        let live = cluster.workloads.get(&new.key).filter(|live| live.key.kind != WorkloadKind::Job)?;
        let (own, live) =
            (new.fingerprint.as_ref()?, live.fingerprint.as_ref().filter(|it| it.last_applied.is_empty())?);
        let restarted = Path::of("spec.template.metadata.annotations").at(RESTARTED_AT).id();
        let is_omitted = |path: u32| path != restarted && own.template.iter().all(|(stated, _)| *stated != path);

        live.template
            .iter()
            .any(|(path, _)| is_omitted(*path))
            .then(|| Warning::LiveFieldsKept { workload: new.key.clone() })
    }
}

struct Submission<'a> {
    cluster: &'a Cluster,
    document: &'a Json<'a>,
    mode: Mode,
}

fn put(object: impl Into<Object>) -> Result<Edit, &'static str> {
    Ok(Edit::Put { object: object.into(), same_program: false })
}

impl Submission<'_> {
    /// A whole workload or budget has a selector, so a document without one is a patch.
    fn is_patch(&self) -> bool {
        self.mode == Mode::ApplyOrPatch && self.document.get("spec").and_then(|spec| spec.get("selector")).is_none()
    }

    fn edit(&self, object: &Object) -> Result<Edit, &'static str> {
        let (cluster, fields) = (self.cluster, PatchFields::of(self.document, Box::default()));
        let root = fields.root();
        match object {
            Object::Workload(new) => self.workload(new),
            Object::PodDisruptionBudget(new) => {
                let budget = match cluster.budgets.get(&new.key) {
                    Some(live) if self.is_patch() => merge_budget(root.at("spec"), live, new),
                    Some(live) => PodDisruptionBudget {
                        manager: live.manager.clone(),
                        status: live.status.clone(),
                        ..PodDisruptionBudget::clone(new)
                    },
                    None if self.is_patch() => return Err(NOTHING_TO_PATCH),
                    None => PodDisruptionBudget::clone(new),
                };
                put(budget)
            }
            Object::ResourceQuota(new) => put(match cluster.quotas.get(&new.key) {
                Some(live) if self.is_patch() => merge_quota(root, live, new),
                live => ResourceQuota {
                    used: live.map(|live| live.used.clone()).unwrap_or_default(),
                    manager: live.map_or(&new.manager, |live| &live.manager).clone(),
                    ..ResourceQuota::clone(new)
                },
            }),
            Object::Namespace(new) if let Some(live) = cluster.namespaces.get(&new.name) => put(Namespace {
                labels: root.at("metadata.labels").labels(&live.labels, &new.labels),
                annotations: root.at("metadata.annotations").labels(&live.annotations, &new.annotations),
                ..Namespace::clone(live)
            }),
            Object::Node(new) => match cluster.nodes.named(&new.name) {
                Some(live) => put(merge_node(root, live, new)),
                None if new.allocatable.is_empty() => {
                    Err("there is no such node, and a new one needs status.allocatable")
                }
                None => put(Node { hypothetical: true, condition: NodeCondition::Ready, ..Node::clone(new) }),
            },
            Object::Pod(new) => match cluster.pods.named(&new.key) {
                Some(live) => self.pod(live, merge_pod(root, live, new)),
                None if new.spec.containers.is_empty() => Err(NOTHING_TO_PATCH),
                None => put(object.clone()),
            },
            Object::PriorityClass(new)
                if cluster.priority_classes.get(&new.name).is_some_and(|it| it.value != new.value) =>
            {
                Err("value: may not be changed in an update")
            }
            Object::PersistentVolumeClaim(new) if let Some(live) = cluster.storage.claims.get(&new.key) => {
                immutable::claim_update(live, new).and(put(Object::PersistentVolumeClaim(live.clone())))
            }
            Object::HorizontalPodAutoscaler(new) if let Some(live) = cluster.autoscalers.get(&new.key) => {
                let (unable, inactive) = (live.unable.clone(), live.inactive.clone());
                put(whatif_model::HorizontalPodAutoscaler { unable, inactive, ..Clone::clone(&**new) })
            }
            Object::Custom(new) => {
                let merge = custom_kinds().find(|it| it.kind == new.identity().0).and_then(|it| it.merge);
                put(merge
                    .and_then(|merge| merge(cluster, object, root, self.mode == Mode::Apply))
                    .unwrap_or_else(|| object.clone()))
            }
            _ => put(object.clone()),
        }
    }

    fn pod(&self, live: &Arc<Pod>, merged: Pod) -> Result<Edit, &'static str> {
        let requests = |pod: &Pod| pod.spec.containers.iter().map(|it| it.requests.clone()).collect::<Vec<_>>();
        match self.mode {
            Mode::ApplyOrPatch if merged.spec != live.spec => Ok(Edit::Recreate(merged.into())),
            _ if requests(live) != requests(&merged)
                || live.spec.placement.node_selector != merged.spec.placement.node_selector =>
            {
                Err("spec: pod updates may not change requests or placement; delete the pod first")
            }
            _ => put(Pod { labels: merged.labels, annotations: merged.annotations, ..Pod::clone(live) }),
        }
    }

    fn workload(&self, new: &Workload) -> Result<Edit, &'static str> {
        let live = self.cluster.workloads.get(&new.key);
        let Some(live) = live.filter(|live| !live.assumed || self.is_patch()) else {
            let is_job = matches!(new.key.kind, WorkloadKind::Job | WorkloadKind::CronJob);
            if self.is_patch() && !is_job {
                return Err(NOTHING_TO_PATCH);
            }
            let fingerprint = Fingerprint {
                last_applied: fingerprint::stated_paths(self.document),
                ..new.fingerprint.as_deref().cloned().unwrap_or_default()
            };
            let mut created = Workload {
                replicas: new.replicas.or(live.and_then(|live| live.replicas)),
                fingerprint: Some(Arc::new(fingerprint)),
                ..new.clone()
            };
            created.revision = rolls_out(new).then(|| revision(&created, self.cluster));
            return immutable::workload(&created).and(put(created));
        };
        let known = live.fingerprint.as_deref();
        let last_applied = known.filter(|_| !self.is_patch()).map(|it| it.last_applied.clone()).unwrap_or_default();
        let fields = PatchFields::of(self.document, last_applied);
        let mut merged = merge::workload(fields.root(), live, new);
        merged.fingerprint = known.map(|known| Arc::new(self.fingerprint(known, &fields, new)));

        // Paths are stored as digests, so the fields below a deleted one cannot be found and dropped.
        let trusts_digests = known.is_some() && !fields.deletes_any();
        let is_changed =
            digests(live) != digests(&merged) || (!trusts_digests && differs(&live.template, &merged.template));
        if is_changed {
            (merged.assumed, merged.failure) = (false, None);
            merged.revision = Some(self.earlier_revision(&merged).unwrap_or_else(|| revision(&merged, self.cluster)));
        } else {
            merged.template = live.template.clone();
        }
        immutable::workload_update(live, &merged, self.cluster.provenance.server_version)
            .and(immutable::workload(&merged))?;
        if !rolls_out(live) {
            merged.revision = None;
        }
        Ok(Edit::Put { object: merged.into(), same_program: self.is_patch() && !fields.states_program })
    }

    fn fingerprint(&self, live: &Fingerprint, fields: &PatchFields, new: &Workload) -> Fingerprint {
        let stated = new.fingerprint.as_deref().cloned().unwrap_or_default();
        let kept = live.template.iter().filter(|(path, _)| !fields.overrides(*path));
        Fingerprint {
            template: fingerprint::sorted(kept.chain(&stated.template).copied().collect()),
            last_applied: if self.is_patch() {
                live.last_applied.clone()
            } else {
                fingerprint::stated_paths(self.document)
            },
            service: fields.root().pick("spec.serviceName", &live.service, &stated.service),
        }
    }

    /// A Deployment goes back to a ReplicaSet that has the same template.
    fn earlier_revision(&self, merged: &Workload) -> Option<Sym> {
        let mut sets = self.cluster.workloads.children(&merged.key);
        let same = sets.find(|set| {
            let template =
                PodTemplate { labels: set.template.labels.without(keys::TEMPLATE_HASH), ..set.template.clone() };
            digests(set).is_some() && digests(set) == digests(merged) && !differs(&template, &merged.template)
        });
        same?.template.labels.value(keys::TEMPLATE_HASH).cloned()
    }
}

const NOTHING_TO_PATCH: &str = "the cluster has no such object to patch, and a whole one needs more fields";

fn rolls_out(workload: &Workload) -> bool {
    matches!(workload.key.kind, WorkloadKind::Deployment | WorkloadKind::StatefulSet | WorkloadKind::DaemonSet)
}

fn digests(workload: &Workload) -> Option<&[(u32, u32)]> {
    workload.fingerprint.as_ref().map(|fingerprint| &*fingerprint.template)
}

/// Whether the templates differ in a field that the model has.
fn differs(a: &PodTemplate, b: &PodTemplate) -> bool {
    let plain = |template: &PodTemplate| {
        let mut template = template.clone();
        whatif_model::edit(&mut template.spec, |spec| {
            spec.termination_grace = Some(spec.grace());
            spec.edit_placement(|placement| placement.pod_terms.sort_by_cached_key(|term| format!("{term:?}")));
        });
        template
    };
    a != b && plain(a) != plain(b)
}

/// A name for the template, in the style of a `pod-template-hash`. It shows in answers, so no digest goes into it.
fn revision(workload: &Workload, cluster: &Cluster) -> Sym {
    let earlier = (&workload.revision, cluster.workloads.family(&workload.key).len());
    format!("{:08x}", Path::ROOT.at(&format!("{earlier:?}{:?}", workload.template)).id()).into()
}

fn merge_budget(spec: Field<'_>, live: &PodDisruptionBudget, new: &PodDisruptionBudget) -> PodDisruptionBudget {
    PodDisruptionBudget {
        min_available: spec.pick("minAvailable", &live.min_available, &new.min_available),
        max_unavailable: spec.pick("maxUnavailable", &live.max_unavailable, &new.max_unavailable),
        always_evicts_unhealthy: spec.pick(
            "unhealthyPodEvictionPolicy",
            &live.always_evicts_unhealthy,
            &new.always_evicts_unhealthy,
        ),
        ..live.clone()
    }
}

fn merge_quota(root: Field<'_>, live: &ResourceQuota, new: &ResourceQuota) -> ResourceQuota {
    ResourceQuota { hard: root.at("spec.hard").resources(&live.hard, &new.hard), ..live.clone() }
}

fn merge_node(root: Field<'_>, live: &Node, new: &Node) -> Node {
    let mut node = Node {
        labels: root.at("metadata.labels").labels(&live.labels, &new.labels),
        annotations: root.at("metadata.annotations").labels(&live.annotations, &new.annotations),
        taints: root.pick("spec.taints", &live.taints, &new.taints),
        allocatable: root.at("status.allocatable").resources(&live.allocatable, &new.allocatable),
        ..live.clone()
    };
    if root.pick("spec.unschedulable", &live.unschedulable, &new.unschedulable) {
        node.cordon()
    } else {
        node.uncordon()
    }
    node
}

/// The pod as it would be submitted again.
fn merge_pod(root: Field<'_>, live: &Pod, new: &Pod) -> Pod {
    let template = |pod: &Pod| PodTemplate {
        labels: pod.labels.clone(),
        annotations: pod.annotations.clone(),
        finalizers: pod.finalizers.clone(),
        node: new.node.clone(),
        spec: pod.spec.clone(),
    };
    Pod::from_template(live.key.clone(), live.owner.clone(), &merge::template(root, &template(live), &template(new)))
}
