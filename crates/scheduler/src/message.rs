//! The FailedScheduling message.

use std::borrow::Cow;
use std::collections::BTreeMap;

use itertools::Itertools;

use crate::{Attempt, NoPreemption, Obstacle, Plugin, Preemption};

/// How many nodes gave each reason.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally(BTreeMap<Cow<'static, str>, usize>);

impl Tally {
    pub(crate) fn add(&mut self, reason: impl Into<Cow<'static, str>>, nodes: usize) {
        *self.0.entry(reason.into()).or_default() += nodes;
    }

    fn sentence(&self, nodes: usize) -> String {
        // Upstream sorts the finished entries, so "10 …" comes before "2 …".
        let entries = self.0.iter().map(|(reason, count)| format!("{count} {reason}")).sorted().join(", ");
        let entries = if entries.is_empty() { entries } else { format!(" {entries}.") };
        format!("0/{nodes} nodes are available:{entries}")
    }
}

impl Attempt<'_> {
    /// kube-scheduler's whole text for a pod that no node can take, given the result of [`Self::preempt`].
    pub fn message(&self, preemption: &Result<Preemption, NoPreemption>) -> String {
        self.with_post_filter(&self.filter_message(), preemption)
    }

    /// The first part of [`Self::message`]: why the filters turn each node away.
    pub fn filter_message(&self) -> String {
        let nodes = &self.cluster().nodes;
        if nodes.is_empty() {
            return "no nodes available to schedule pods".to_owned();
        }
        match self.rejection() {
            Some((_, reason)) if reason.ends_attempt() => self.wording(reason).into_owned(),
            Some((_, reason)) => format!("0/{} nodes are available: {}.", nodes.len(), self.wording(reason)),
            None => {
                let mut tally = Tally::default();
                for (node, alike) in self.kinds_of_node() {
                    self.count(&self.first_obstacles(node), alike, &mut tally);
                }
                tally.sentence(nodes.len())
            }
        }
    }

    /// Completes [`Self::filter_message`] to [`Self::message`].
    pub fn with_post_filter(&self, filters: &str, preemption: &Result<Preemption, NoPreemption>) -> String {
        let ends_early = self.cluster().nodes.is_empty() || self.rejection().is_some_and(|it| it.1.ends_attempt());
        match preemption.as_ref().err().filter(|_| !ends_early).map(|failure| self.post_filter_text(failure)) {
            Some(text) if !text.is_empty() => format!("{filters} {text}"),
            _ => filters.to_owned(),
        }
    }

    pub(crate) fn count(&self, obstacles: &[Obstacle], nodes: usize, tally: &mut Tally) {
        obstacles
            .iter()
            .filter(|obstacle| obstacle.first)
            .for_each(|obstacle| tally.add(self.wording(&obstacle.reason), nodes));
    }

    /// DynamicResources fails for want of its own prepared state when an earlier plugin has rejected the pod.
    pub(crate) fn post_filter_aborts(&self) -> bool {
        self.rejection().is_some_and(|(plugin, reason)| {
            reason.ends_attempt()
                || (*plugin != Plugin::DynamicResources && self.runs_post_filter(Plugin::DynamicResources))
        })
    }

    pub(crate) fn runs_post_filter(&self, plugin: Plugin) -> bool {
        self.context.profile.post_filters.contains(&plugin)
            && (plugin != Plugin::DynamicResources || self.context.behaviour.has_dynamic_resources)
    }

    fn post_filter_text(&self, failure: &NoPreemption) -> String {
        if self.post_filter_aborts() {
            return "not found".to_owned();
        }
        let devices = self.deallocation_text().map(str::to_owned);
        let preemption = match failure {
            NoPreemption::NotRun => None,
            NoPreemption::PolicyNever => Some("not eligible due to preemptionPolicy=Never.".to_owned()),
            NoPreemption::VictimsStillLeaving => {
                Some("not eligible due to a terminating pod on the nominated node.".to_owned())
            }
            NoPreemption::NoCandidate(tally) => Some(tally.sentence(self.cluster().nodes.len())),
        };
        devices.into_iter().chain(preemption.map(|text| format!("preemption: {text}"))).join(", ")
    }
}
