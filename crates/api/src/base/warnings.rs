//! Warnings as an answer gives them.

use std::collections::BTreeMap;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use whatif_load::kinds;
use whatif_load::source::Inventory;
use whatif_model::{self as model, Code, Impact, Kind, Provenance};

/// Something that the answer assumed, or could not check.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Warning {
    /// A stable name for the sort of warning, such as `kind-not-checked`. A later release may add more.
    #[serde(serialize_with = "code_name")]
    #[schemars(with = "String", extend("examples" = Code::ALL.iter().map(|code| code.name()).collect_vec()))]
    pub code: Code,
    pub message: String,
    /// What was not checked could turn a yes into a no.
    pub undermines_yes: bool,
}

fn code_name<S: Serializer>(code: &Code, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(code.name())
}

impl From<model::Warning> for Warning {
    fn from(warning: model::Warning) -> Self {
        Self { code: warning.code(), message: warning.to_string(), undermines_yes: warning.impact() == Impact::Unsure }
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
    let merged = [true, false].into_iter().filter_map(|is_forbidden| {
        let kinds = kinds::all().iter().copied().filter(|kind| unseen.contains_key(kind));
        let kinds = kinds.filter(|kind| provenance.forbidden.contains(kind) == is_forbidden).collect_vec();
        let impact = kinds.iter().map(|kind| unseen[kind]).min()?;
        Some(match (is_forbidden, provenance.live) {
            (true, _) => model::Warning::KindsForbidden { kinds, impact },
            (false, true) => model::Warning::KindsNotListed { kinds, impact },
            (false, false) => model::Warning::KindsNotInInput { kinds, impact },
        })
    });
    // A long list is cut from its end, so the kinds go first.
    merged.chain(raised).sorted_by_key(model::Warning::impact).map(sentence).unique().collect()
}

fn sentence(warning: model::Warning) -> Warning {
    let mut warning = Warning::from(warning);
    if !warning.message.ends_with(['.', '?']) {
        warning.message.push('.');
    }
    warning
}

/// Nearly every cluster has pods in several namespaces, so a dump with one was probably taken without `-A`.
pub(crate) fn one_namespace(cluster: &model::Cluster) -> Option<model::Warning> {
    let namespace = cluster.pods.namespaces().exactly_one().ok()?.clone();
    (!cluster.provenance.knows(Kind::Namespace)).then_some(model::Warning::OneNamespace { namespace })
}
