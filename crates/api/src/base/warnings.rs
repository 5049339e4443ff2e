//! Warnings as an answer gives them.

use std::collections::BTreeMap;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use whatif_load::kinds;
use whatif_load::source::Inventory;
use whatif_model::{self as model, Code, Impact, Kind, Provenance};

use super::accept::{self, Acceptance};

/// Something that the answer assumed, or could not check.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Warning {
    /// A stable name for the sort of warning, such as `kind-not-checked`. A later release may add more.
    #[serde(serialize_with = "code_name")]
    #[schemars(with = "String", extend("examples" = Code::ALL.iter().map(|code| code.name()).collect_vec()))]
    pub code: Code,
    pub message: String,
    /// It makes a yes unsure.
    pub undermines_yes: bool,
    /// What it is about, as `accept` names it.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub objects: Vec<String>,
    /// The reason for which it is accepted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
    /// The cluster's own evidence supports it, so a person need not read it.
    #[serde(skip_serializing_if = "std::ops::Not::not", default)]
    pub minor: bool,
    #[serde(skip)]
    pub(crate) impact: Impact,
}

/// What decides whether a warning makes a yes unsure.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weighing<'a> {
    pub strict: bool,
    pub accepted: &'a [Acceptance],
    /// The answer only describes, so it has no yes to doubt, and all that it assumed is worth reading.
    pub is_description: bool,
}

impl Weighing<'_> {
    pub(crate) fn weigh(self, warning: &mut Warning) {
        let is_assumption = matches!(warning.impact, Impact::Caveat | Impact::Assumed);
        let is_grave = match warning.impact {
            Impact::Unsure => self.strict || !self.is_description,
            _ => self.strict && is_assumption,
        };
        warning.accepted = accept::find(self.accepted, warning.code, &warning.objects).map(|it| it.reason.clone());
        warning.undermines_yes = is_grave && warning.accepted.is_none();
        warning.minor = warning.impact == Impact::Assumed && !is_grave && !self.is_description;
    }
}

fn code_name<S: Serializer>(code: &Code, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(code.name())
}

impl From<model::Warning> for Warning {
    fn from(warning: model::Warning) -> Self {
        let (code, message, impact) = (warning.code(), warning.to_string(), warning.impact());
        let message = if message.ends_with(['.', '?']) { message } else { message + "." };
        Self {
            code,
            message,
            undermines_yes: impact == Impact::Unsure,
            objects: warning.objects(),
            accepted: None,
            minor: false,
            impact,
        }
    }
}

impl Warning {
    /// What a reader could not list, or left out.
    pub fn of_inventory(inventory: &Inventory) -> Vec<Self> {
        let forbidden = kinds::all().iter().copied().filter(|kind| inventory.forbidden.contains(kind.name()));
        let provenance = Provenance { forbidden: forbidden.collect(), ..Provenance::default() };
        let gaps = provenance.forbidden.iter().filter_map(|kind| provenance.gap(*kind));
        word(gaps.chain(inventory.warnings(Impact::Note)).collect(), &provenance)
    }
}

/// Merges the kinds that were not seen, drops repeats, and puts first what could change the verdict.
pub(crate) fn word(mut raised: Vec<model::Warning>, provenance: &Provenance) -> Vec<Warning> {
    let mut unseen = BTreeMap::<Kind, Impact>::new();
    raised.retain(|warning| {
        let model::Warning::KindNotChecked { kind, impact } = *warning else { return true };
        unseen.entry(kind).and_modify(|gravest| *gravest = impact.min(*gravest)).or_insert(impact);
        false
    });
    let groups = unseen.values().copied().sorted().dedup().cartesian_product([true, false]);
    let merged = groups.filter_map(|(impact, is_forbidden)| {
        let kinds = kinds::all().iter().copied().filter(|kind| unseen.get(kind) == Some(&impact));
        let kinds = kinds.filter(|kind| provenance.forbidden.contains(kind) == is_forbidden).collect_vec();
        kinds.first()?;
        Some(match (is_forbidden, provenance.live) {
            (true, _) => model::Warning::KindsForbidden { kinds, impact },
            (false, true) => model::Warning::KindsNotListed { kinds, impact },
            (false, false) => model::Warning::KindsNotInInput { kinds, impact },
        })
    });
    // A long list is cut from its end, so the kinds go first.
    merged.chain(raised).sorted_by_key(model::Warning::impact).map(Warning::from).unique().collect()
}

/// Nearly every cluster has pods in several namespaces, so a dump with one was probably taken without `-A`.
pub(crate) fn one_namespace(cluster: &model::Cluster) -> Option<model::Warning> {
    let namespace = cluster.pods.namespaces().exactly_one().ok()?.clone();
    // A node with images has a real kubelet, and a real cluster has pods in kube-system.
    let lacks_system_pods = || {
        namespace != "kube-system"
            && cluster.namespaces.contains(&"kube-system".into())
            && cluster.nodes.iter().any(|(_, node)| !node.images.is_empty())
    };
    (!cluster.provenance.live && (!cluster.provenance.knows(Kind::Namespace) || lacks_system_pods()))
        .then_some(model::Warning::OneNamespace { namespace })
}
