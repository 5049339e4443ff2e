//! Which tool applies a workload, and so which of the live fields it removes and which it may not change.

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use whatif_model::{FieldDigest, FieldManager, Fingerprint, Operation, ReleaseMark, Workload, subtrees, values};

use crate::convert::fingerprint::{self, Path, walk_spec};
use crate::convert::json::Json;

/// Annotations by which tools other than the applier restart a workload.
const RESTARTS: [&str; 3] =
    ["kubectl.kubernetes.io/restartedAt", "cattle.io/timestamp", "reloader.stakater.com/last-reloaded-from"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Applier {
    /// A client-side `kubectl apply`, which is also Argo CD's default.
    Kubectl,
    /// `kubectl apply --server-side`, Flux's Kustomizations, and Argo CD when it is told to.
    ServerSide,
    /// A three-way merge of the last chart, the new chart and the live object.
    Helm3,
    /// Helm's server-side apply.
    Helm4,
}

impl Applier {
    /// `None` if nothing on the object tells.
    fn of(live: &Fingerprint) -> Option<Self> {
        let has_helm_entry = live.managers.is_empty() || live.managers.iter().any(is_helm);
        Some(match (applying_manager(live), live.mark) {
            (Some(at), _) if is_helm(&live.managers[at]) => Self::Helm4,
            (Some(_), _) => Self::ServerSide,
            (None, Some(ReleaseMark::HelmRelease)) if !live.is_flat && (has_helm_entry || !live.has_last_applied()) => {
                Self::Helm3
            }
            _ if live.has_last_applied() => Self::Kubectl,
            _ if live.is_flat => return None,
            (None, Some(ReleaseMark::HelmChart)) if has_helm_entry => Self::Helm3,
            _ if !live.managers.is_empty() => Self::Kubectl,
            (None, Some(ReleaseMark::GitOps)) => Self::ServerSide,
            _ => return None,
        })
    }

    fn is_server_side(self) -> bool {
        matches!(self, Self::ServerSide | Self::Helm4)
    }
}

fn is_helm(manager: &FieldManager) -> bool {
    manager.name.contains("helm")
}

fn owners_of(live: &Fingerprint, steps: &str) -> u16 {
    live.subtree(Path::of(steps).id()).first().map_or(0, |field| field.owners)
}

/// The manager that applies the whole object, as opposed to one that applies a field or two. A Job states no selector.
fn applying_manager(live: &Fingerprint) -> Option<usize> {
    let owners = Some(owners_of(live, "spec.selector") & !Fingerprint::LAST_APPLIED).filter(|owners| *owners != 0);
    let owners = owners.unwrap_or_else(|| owners_of(live, "spec.template.spec.containers"));
    let applies =
        |(at, it): (usize, &FieldManager)| it.operation == Operation::Apply && owners & Fingerprint::bit(at) != 0;
    live.managers.iter().enumerate().position(applies)
}

/// What an applier takes for its own in a live workload.
pub(super) struct Ownership<'a> {
    live: &'a Fingerprint,
    pub applier: Option<Applier>,
    /// Its bits among a field's owners. With none it is taken to own all but what is known to be set by others.
    pub own: u16,
    /// The paths of the manifest that it applied last, where the caller has that.
    previous: Option<&'a [u32]>,
}

impl<'a> Ownership<'a> {
    pub fn new(live: &'a Fingerprint, via: Option<Applier>, previous: Option<&'a [u32]>) -> Self {
        let applier = via.or_else(|| Applier::of(live));
        let bits = |is_own: &dyn Fn(usize, &FieldManager) -> bool| {
            let own = live.managers.iter().enumerate().filter(|(at, it)| is_own(*at, it));
            own.fold(0, |bits, (at, _)| bits | Fingerprint::bit(at))
        };
        let creators = owners_of(live, "spec.selector");
        let own = match (applier, applying_manager(live)) {
            (None | Some(Applier::Kubectl), _) => Fingerprint::LAST_APPLIED,
            (_, Some(at)) => Fingerprint::bit(at),
            // A first server-side apply takes over what was applied on the client.
            (Some(Applier::ServerSide), None) if live.has_last_applied() || !live.managers.is_empty() => {
                Fingerprint::LAST_APPLIED | bits(&|_, it| it.name == "kubectl-client-side-apply")
            }
            (_, None) => bits(&|at, it| {
                it.operation == Operation::Update && (is_helm(it) || creators & Fingerprint::bit(at) != 0)
            }),
        };
        Self { live, applier, own, previous }
    }

    /// As if every field were the applier's.
    pub fn of_everything(live: &'a Fingerprint) -> Self {
        Self { live, applier: Some(Applier::Helm3), own: 0, previous: None }
    }

    pub fn is_server_side(&self) -> bool {
        self.applier.is_some_and(Applier::is_server_side)
    }

    /// The earlier manifest tells all that a three-way merge removes. The server goes by its own records.
    fn previous(&self) -> Option<&[u32]> {
        self.previous.filter(|_| self.own == 0 || matches!(self.applier, None | Some(Applier::Helm3)))
    }

    fn others(&self, field: &FieldDigest) -> u16 {
        field.owners & !self.own & !Fingerprint::LAST_APPLIED
    }

    /// Whether anything tells if the last apply stated `replicas`.
    pub fn knows_replicas(&self) -> bool {
        let replicas = self.live.subtree(Path::of("spec.replicas").id()).first();
        self.previous().is_some()
            || match self.applier {
                None => false,
                // Helm 3 goes by its last chart, whoever has scaled the workload since.
                Some(Applier::Helm3) => self.own != 0 && replicas.is_none_or(|field| self.others(field) == 0),
                Some(_) => self.own != 0,
            }
    }

    /// Whether anything tells which of the template's fields the last apply stated.
    pub fn is_known(&self) -> bool {
        // Helm 3 also removes a field of its last chart that another manager has changed since.
        self.previous().is_some() || (self.applier.is_some() && (self.applier != Some(Applier::Helm3) || self.own == 0))
    }

    /// The paths that it removes unless `document` states them. With `is_autoscaled`, an unknown owner of `replicas` is
    /// taken to be the autoscaler.
    pub fn owned(&self, document: &Json<'_>, is_autoscaled: bool) -> FxHashSet<u32> {
        let annotations = Path::of("spec.template.metadata.annotations");
        let spared =
            RESTARTS.iter().map(|key| annotations.at(key)).chain(is_autoscaled.then(|| Path::of("spec.replicas")));
        let spared = spared.map(Path::id).collect::<Vec<_>>();
        let is_only_own = |field: &FieldDigest| match self.own {
            0 => !spared.contains(&field.path) && field.path != annotations.id(),
            own => field.owners & own != 0 && self.others(field) == 0,
        };
        // A three-way merge removes a map whole, with what others have put in it. The server keeps it for them.
        let is_own = |field: &&FieldDigest| match self.applier {
            None | Some(Applier::Kubectl) => field.owners & self.own != 0,
            _ if is_only_own(field) => true,
            Some(Applier::Helm3) => {
                self.live.subtree(field.path).iter().any(|it| it.value().is_some() && is_only_own(it))
            }
            Some(_) => false,
        };
        let mut owned: FxHashSet<u32> = match self.previous() {
            Some(paths) => paths.iter().copied().collect(),
            None => self.live.fields.iter().filter(is_own).map(|field| field.path).collect(),
        };
        // The server restores it from the older spelling, which nobody removes.
        owned.remove(&Path::of("spec.template.spec.serviceAccountName").id());
        if let Some(spec) = document.get("spec").filter(|_| self.is_server_side()) {
            walk_spec(spec, &mut |place, _, _| {
                let below = fingerprint::is_atomic(place.key).then(|| self.live.subtree(place.path.id()));
                owned.extend(below.into_iter().flatten().map(|field| field.path));
            });
        }
        owned
    }

    /// The fields that `document` would change and that another manager owns. Flux and Argo CD force their way.
    pub fn conflicts(&self, document: &Json<'_>, new: &Workload) -> Vec<Conflict> {
        let own_name = applying_manager(self.live).map(|at| &self.live.managers[at].name);
        let forces = own_name.is_some_and(|name| name.ends_with("-controller"));
        let (Some(spec), Some(stated)) = (document.get("spec"), &new.fingerprint) else { return Vec::new() };
        if forces || !self.is_server_side() {
            return Vec::new();
        }
        let (mut conflicts, mut names) = (Vec::new(), vec!["spec".to_owned()]);
        let mut atom = None;
        walk_spec(spec, &mut |place, value, is_whole| {
            names.truncate(usize::from(place.depth) + 1);
            let item = || crate::schema::merge_key(place.key).and_then(|key| value.get(key)).map_or("", Json::text);
            names.push(if place.is_item { format!("[{}]", item()) } else { format!(".{}", place.key) });
            atom = atom.filter(|depth| place.depth > *depth);
            if atom.is_some() || value.is_null() || !(is_whole || fingerprint::is_atomic(place.key)) {
                return;
            }
            atom = Some(place.depth);
            // A port may be there twice, for two protocols.
            let all = |it: &'_ Fingerprint| -> Vec<FieldDigest> {
                let starts = it.fields.iter().enumerate().filter(|(_, field)| field.path == place.path.id());
                starts.filter_map(|(at, _)| subtrees(&it.fields[at..]).next()).flatten().copied().collect()
            };
            let live = all(self.live);
            let others = live.first().map_or(0, |field| self.others(field));
            let manager = (0..self.live.managers.len()).find(|at| others & Fingerprint::bit(*at) != 0);
            if let Some(at) = manager.filter(|_| values(&live) != values(&all(stated))) {
                let is_certain = live.iter().all(|field| field.value() != Some(Fingerprint::WITHHELD));
                conflicts.push(Conflict { field: names.concat(), manager: self.live.managers[at].clone(), is_certain });
            }
        });
        conflicts
    }
}

pub(super) struct Conflict {
    pub field: String,
    pub manager: FieldManager,
    /// It is not certain where a snapshot withholds the live value.
    pub is_certain: bool,
}
