//! Why nodes turn a pod away, for every answer that has such a pod.

use std::borrow::Cow;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;
use whatif_model::resource;
use whatif_sim::diagnosis::{self as sim, Worded};

use crate::words::{self, count};
use crate::{Name, Names};

/// Why nodes turn a pod away, in brief.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Diagnosis {
    /// The nodes that turn the pod away, by their obstacles. The nearest to fitting come first.
    pub groups: Vec<NodeGroup>,
    /// The node that comes nearest. Never one of the wrong sort, such as one that the pod does not select.
    pub nearest_miss: Option<NodeRemark>,
    /// Nodes that have the GPUs that the pod asks for, and lack only other room.
    pub stranded_gpus: Vec<NodeRemark>,
}

/// Nodes with the same obstacles.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NodeGroup {
    /// The nearest to fitting first.
    pub nodes: Names,
    /// Those of the first node. Of a node that the pod does not select, only that is given.
    pub reasons: Vec<Reason>,
    /// The details hold for every node, not only the first.
    pub uniform: bool,
    /// The reasons in one line.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct NodeRemark {
    pub node: Name,
    /// What follows the node's name in a sentence, such as `lacks only 600m of cpu`.
    pub text: String,
}

/// One thing that keeps a pod off a node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Reason {
    /// The scheduler plugin.
    pub plugin: &'static str,
    /// In kube-scheduler's words.
    pub message: Cow<'static, str>,
    /// With the numbers, or the pod responsible.
    pub detail: String,
    /// kube-scheduler counts it in its message: it stops at a node's first failing plugin.
    pub first: bool,
    #[serde(skip)]
    resource: Option<Name>,
}

impl From<Worded> for Reason {
    fn from(Worded { plugin, message, detail, resource, first }: Worded) -> Self {
        Self { plugin: plugin.name(), message, detail, first, resource: resource.map(Name) }
    }
}

impl Reason {
    /// The detail, with the resource that it is about.
    pub fn text(&self) -> Cow<'_, str> {
        match &self.resource {
            Some(resource) => format!("{resource}: {}", self.detail).into(),
            None => self.detail.as_str().into(),
        }
    }
}

impl NodeGroup {
    /// Its only node's name, or the number of its nodes.
    pub fn subject(&self) -> String {
        match &self.nodes[..] {
            [only] => only.to_string(),
            nodes => count(nodes.len(), "node"),
        }
    }
}

impl From<sim::Diagnosis> for Diagnosis {
    fn from(diagnosis: sim::Diagnosis) -> Self {
        Self {
            groups: diagnosis.groups.into_iter().map(group).collect(),
            nearest_miss: diagnosis.nearest_miss.map(nearest_miss),
            stranded_gpus: diagnosis.stranded.into_iter().map(stranded).collect(),
        }
    }
}

fn group(group: sim::NodeGroup) -> NodeGroup {
    let reasons: Vec<Reason> = group.obstacles.into_iter().map(Reason::from).collect();
    let text = reasons.iter().map(Reason::text).join("; ");
    let text = match group.requirement {
        _ if group.is_uniform => text,
        // The nodes differ in what they have, and not in what the pod needs.
        Some(requirement) => requirement,
        None if reasons.iter().any(|it| it.resource.is_some()) => format!("{text} (nearest: {})", group.nodes[0]),
        None => format!("for example, {text}"),
    };
    NodeGroup { nodes: Names(group.nodes), reasons, uniform: group.is_uniform, text }
}

fn nearest_miss(miss: sim::NearestMiss) -> NodeRemark {
    let lacks = miss.shortfalls.iter().map(|(name, amount)| format!("{} of {name}", resource::show(name, *amount)));
    let rules = miss.rules.iter().map(|rule| &rule.detail).join("; ");
    let text = match (miss.shortfalls.is_empty(), rules.is_empty()) {
        (true, _) => format!("has the room, but: {rules}"),
        (false, true) => format!("lacks only {}", words::all_of(lacks)),
        (false, false) => format!("lacks {}, and: {rules}", words::all_of(lacks)),
    };
    NodeRemark { node: Name(miss.node), text }
}

fn stranded(stranded: sim::Stranded) -> NodeRemark {
    let lacks = stranded.obstacles.into_iter().map(|obstacle| Reason::from(obstacle).text().into_owned()).join("; ");
    let free = count(usize::try_from(stranded.free).unwrap_or(0), "free GPU");
    NodeRemark { node: Name(stranded.node), text: format!("has {free}, but lacks other room: {lacks}") }
}
