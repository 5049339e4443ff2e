//! Which plugins of a profile run at each extension point, in what order and with what weights.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Deserialize;
use whatif_model::Warning;
use whatif_scheduler::{Plugin, Profile};

use super::Fault;

/// Built-in plugins that have no part in our model.
const UNMODELLED: [&str; 8] = [
    "SchedulingGates",
    "PrioritySort",
    "DefaultBinder",
    "NodeDeclaredFeatures",
    "EBSLimits",
    "GCEPDLimits",
    "AzureDiskLimits",
    "CinderLimits",
];

#[derive(Clone, Copy, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "camelCase")]
enum Point {
    #[serde(rename = "multiPoint")]
    Multi,
    PreEnqueue,
    QueueSort,
    PreFilter,
    Filter,
    PostFilter,
    PreScore,
    Score,
    Reserve,
    Permit,
    PreBind,
    Bind,
    PostBind,
}

#[derive(Default, Deserialize)]
pub(super) struct Points(BTreeMap<Point, Changes>);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Changes {
    enabled: Vec<Entry>,
    disabled: Vec<Entry>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    #[serde(default)]
    weight: u16,
}

/// A plugin with its weight.
type Weighted = (Plugin, i64);

fn plugin_named(name: &str) -> Option<Plugin> {
    Plugin::ALL.iter().copied().find(|plugin| plugin.name() == name && *plugin != Plugin::VirtualNodes)
}

impl Changes {
    fn disables(&self, plugin: Plugin) -> bool {
        self.disabled.iter().any(|entry| entry.name == "*" || entry.name == plugin.name())
    }

    fn enabled(&self) -> Vec<Weighted> {
        self.enabled.iter().filter_map(|entry| Some((plugin_named(&entry.name)?, entry.weight.max(1).into()))).collect()
    }
}

impl Points {
    /// `profile` starts as the default one, which also says which plugin can run at which point.
    pub fn apply(&self, profile: &mut Profile) -> Result<(), Fault> {
        let scorers: Vec<Plugin> =
            profile.scores.iter().map(|(plugin, _)| *plugin).chain([Plugin::VolumeBinding]).collect();
        let common = self.multi_point(profile);
        let plugins = |weighted: Vec<Weighted>| weighted.into_iter().map(|(plugin, _)| plugin).collect_vec();
        let pre_filters = plugins(self.at(Point::PreFilter, "preFilter", &profile.filters, &common)?);
        let pre_scores = plugins(self.at(Point::PreScore, "preScore", &scorers, &common)?);
        profile.filters = plugins(self.at(Point::Filter, "filter", &profile.filters, &common)?);
        profile.post_filters = plugins(self.at(Point::PostFilter, "postFilter", &profile.post_filters, &common)?);
        profile.scores = self.at(Point::Score, "score", &scorers, &common)?;
        profile.pre_filters_only =
            pre_filters.iter().copied().filter(|plugin| !profile.filters.contains(plugin)).collect();

        let needs_preparing = |plugin: &&Plugin| {
            use Plugin::*;
            !matches!(plugin, NodeUnschedulable | NodeName | TaintToleration)
        };
        let unprepared = profile.filters.iter().filter(needs_preparing).filter(|plugin| !pre_filters.contains(plugin));
        let scored = profile.scores.iter().map(|(plugin, _)| plugin).filter(|plugin| {
            matches!(plugin, Plugin::TaintToleration | Plugin::PodTopologySpread | Plugin::InterPodAffinity)
        });
        let unprepared = unprepared.chain(scored.filter(|plugin| !pre_scores.contains(plugin)));
        let plugins = unprepared.map(|plugin| plugin.name()).unique().collect_vec();
        if !plugins.is_empty() {
            profile.warnings.push(Warning::PluginsUnprepared { profile: profile.name.clone(), plugins });
        }
        self.warn_of_unknown_plugins(profile);
        Ok(())
    }

    /// The default plugins that stay, with new weights where they are named again; then the newly enabled ones.
    fn multi_point(&self, defaults: &Profile) -> Vec<Weighted> {
        let unchanged = Changes::default();
        let changes = self.0.get(&Point::Multi).unwrap_or(&unchanged);
        let enabled = changes.enabled();
        let kept = Plugin::ALL.iter().filter(|plugin| !changes.disables(**plugin)).map(|plugin| {
            let weights = enabled.iter().chain(&defaults.scores);
            weights.copied().find(|(other, _)| other == plugin).unwrap_or((*plugin, 1))
        });
        kept.chain(enabled.iter().copied()).unique_by(|(plugin, _)| *plugin).collect()
    }

    /// First those that are named both here and in `multiPoint`, then the rest of `multiPoint`, then the rest.
    fn at(&self, point: Point, path: &str, able: &[Plugin], common: &[Weighted]) -> Result<Vec<Weighted>, Fault> {
        let unchanged = Changes::default();
        let changes = self.0.get(&point).unwrap_or(&unchanged);
        let enabled = changes.enabled();
        let fault = |plugin: Plugin, why| Fault::new(format!("{path}.enabled"), format!("{} {why}", plugin.name()));
        if let Some((plugin, _)) = enabled.iter().find(|(plugin, _)| !able.contains(plugin)) {
            return Err(fault(*plugin, "does not run at this extension point"));
        }
        if let Some(plugin) = enabled.iter().map(|(plugin, _)| *plugin).duplicates().next() {
            return Err(fault(plugin, "is listed twice"));
        }
        let inherited = common.iter().filter(|(plugin, _)| able.contains(plugin) && !changes.disables(*plugin));
        let overriding = enabled.iter().filter(|(plugin, _)| inherited.clone().any(|(other, _)| other == plugin));
        Ok(overriding.chain(inherited.clone()).chain(&enabled).copied().unique_by(|(plugin, _)| *plugin).collect())
    }

    fn warn_of_unknown_plugins(&self, profile: &mut Profile) {
        let is_unknown = |entry: &&Entry| plugin_named(&entry.name).is_none() && !UNMODELLED.contains(&&*entry.name);
        let mut unknown: BTreeMap<&str, bool> = BTreeMap::new();
        for (point, changes) in &self.0 {
            let only_ranks = matches!(point, Point::PreScore | Point::Score | Point::QueueSort);
            changes.enabled.iter().filter(is_unknown).for_each(|entry| {
                *unknown.entry(&entry.name).or_default() |= !only_ranks;
            });
        }
        for (name, can_reject) in unknown {
            profile.warnings.push(Warning::UnknownPluginEnabled {
                profile: profile.name.clone(),
                plugin: name.into(),
                can_reject,
            });
        }
        let disabled = self.0.values().flat_map(|changes| &changes.disabled);
        for Entry { name, .. } in disabled.filter(is_unknown).filter(|entry| entry.name != "*") {
            profile
                .warnings
                .push(Warning::UnknownPluginDisabled { profile: profile.name.clone(), plugin: name.as_str().into() });
        }
    }
}
