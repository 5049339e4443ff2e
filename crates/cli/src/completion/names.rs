//! Which names an argument takes, and the ways in which they can be written.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::sync::Arc;

use clap_complete::engine::{CompletionCandidate, ValueCompleter};
use whatif_api::Options;
use whatif_api::questions::explain::ExplainQuestion;
use whatif_load::vendors;
use whatif_model::{Cluster, Kind, Node, POOL_LABELS};

use super::objects::{self, Object};
use crate::flags::Flags;

/// The kinds that may be written before a name, with kubectl's short word for each.
const WORKLOADS: &[(Kind, &str)] = &[
    (Kind::Deployment, "deploy"),
    (Kind::StatefulSet, "sts"),
    (Kind::DaemonSet, "ds"),
    (Kind::CronJob, "cj"),
    (Kind::Job, "job"),
];

#[derive(Clone, Copy)]
pub enum Names {
    Contexts,
    Rules,
    Namespaces,
    /// Of kinds that have no namespace.
    Plain(&'static [Kind]),
    Namespaced(&'static [(Kind, &'static str)]),
    /// The values of the first of these labels that each node has.
    NodeLabel(&'static [&'static str]),
}

impl Names {
    /// Goes by the placeholder in the help, or by the flag where that is only `NAME`.
    pub fn of(arg: &clap::Arg) -> Option<Self> {
        Some(match (arg.get_value_names()?.first()?.as_str(), arg.get_long()) {
            ("NODE", _) => Self::Plain(&[Kind::Node]),
            ("OWNER", _) => Self::Plain(vendors::STORAGE_OWNER_KINDS),
            ("WORKLOAD", _) => Self::Namespaced(WORKLOADS),
            ("POD", _) => Self::Namespaced(&[(Kind::Pod, "pod")]),
            ("CLAIM", _) => Self::Namespaced(&[(Kind::PersistentVolumeClaim, "pvc")]),
            ("SNAPSHOT", _) => Self::Namespaced(&[(Kind::VolumeSnapshot, "volumesnapshot")]),
            ("ZONE", _) => Self::NodeLabel(&Node::ZONE_KEYS),
            ("RULE", _) => Self::Rules,
            (_, Some("pool")) => Self::NodeLabel(&POOL_LABELS),
            (_, Some("class")) => Self::Plain(&[Kind::StorageClass]),
            (_, Some("priority-class")) => Self::Plain(&[Kind::PriorityClass]),
            (_, Some("namespace")) => Self::Namespaces,
            (_, Some("context")) => Self::Contexts,
            _ => return None,
        })
    }
}

pub struct Completer {
    pub names: Names,
    pub flags: Arc<Flags>,
    /// The word before the one being typed.
    pub previous: String,
}

impl ValueCompleter for Completer {
    fn complete(&self, typed: &OsStr) -> Vec<CompletionCandidate> {
        // A flag is being typed, which is no reason to read a cluster.
        let Some(typed) = typed.to_str().filter(|typed| !typed.starts_with('-')) else { return Vec::new() };
        let read = |kind: Kind| objects::read(&self.flags, &[kind]).into_iter();
        let names: BTreeSet<String> = match self.names {
            Names::Rules => return rules(typed),
            Names::Contexts => self.flags.connection.connection().contexts().into_iter().collect(),
            Names::Namespaces => objects::namespaces(&self.flags),
            Names::Plain(kinds) => objects::read(&self.flags, kinds).into_iter().map(|object| object.name).collect(),
            Names::NodeLabel(keys) => {
                read(Kind::Node).filter_map(|mut node| keys.iter().find_map(|key| node.labels.remove(*key))).collect()
            }
            Names::Namespaced(kinds) => match kinds.iter().find(|kind| is_word_for(kind, &self.previous)) {
                // The second word of `statefulset db`.
                Some((kind, _)) => read(*kind).map(|object| object.name).collect(),
                None => self.namespaced(kinds, typed),
            },
        };
        names.into_iter().filter(|name| name.starts_with(typed)).map(CompletionCandidate::new).collect()
    }
}

impl Completer {
    /// Continues `NAME`, `KIND/NAME`, `NAMESPACE/NAME` or `NAMESPACE/KIND/NAME`, whichever was begun.
    fn namespaced(&self, kinds: &[(Kind, &str)], typed: &str) -> BTreeSet<String> {
        let objects = objects::read(&self.flags, &kinds.iter().map(|(kind, _)| *kind).collect::<Vec<_>>());
        let objects = objects.iter().filter_map(|object| Some((object, kinds.iter().find(|it| it.0 == object.kind)?)));
        match typed.rsplit_once('/') {
            Some((head, _)) => {
                let fits = |object: &Object, kind| match head.split_once('/') {
                    Some((namespace, word)) => object.namespace == namespace && is_word_for(kind, word),
                    None => object.namespace == head || is_word_for(kind, head),
                };
                let objects = objects.filter(|(object, kind)| fits(object, *kind));
                objects.map(|(object, _)| format!("{head}/{}", object.name)).collect()
            }
            None if objects.clone().any(|(object, _)| object.name.starts_with(typed)) => {
                objects.map(|(object, _)| object.name.clone()).collect()
            }
            None => {
                let forms = |(object, (kind, short)): (&Object, &(Kind, &str))| {
                    let word = if short.starts_with(typed) { (*short).to_owned() } else { kind.name().to_lowercase() };
                    [word, object.namespace.clone()].map(|head| format!("{head}/{}", object.name))
                };
                objects.flat_map(forms).collect()
            }
        }
    }
}

fn is_word_for((kind, short): &(Kind, &str), word: &str) -> bool {
    [kind.name(), kind.plural(), short].iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn rules(typed: &str) -> Vec<CompletionCandidate> {
    let all = ExplainQuestion { rule: None };
    let answer = whatif_api::ask(&Cluster::default(), &Options::default(), &all, &Arc::default());
    let rules = answer.into_iter().flat_map(|answer| answer.report.rules).filter(|rule| rule.name.starts_with(typed));
    rules.map(|rule| CompletionCandidate::new(rule.name).help(Some(rule.summary.into()))).collect()
}
