//! A reason in our own words, with the numbers or the pod responsible.

use itertools::Itertools;
use whatif_model::{NodeId, NodeTerm, Operator, PodId, Requirement, Sym, keys, resource};

use crate::{Attempt, Emptiest, Plugin, Reason, Skew};

impl Attempt<'_> {
    /// kube-scheduler's words for a reason, in the version that this attempt models.
    pub fn wording(&self, reason: &Reason) -> std::borrow::Cow<'static, str> {
        reason.message(self.context.behaviour)
    }

    pub fn detail(&self, reason: &Reason, node: NodeId) -> String {
        match reason {
            Reason::NotACandidate(plugins) if plugins.contains(&Plugin::NodeAffinity) => {
                let terms = self.pod().spec.placement.required_nodes.iter().flatten();
                let named = terms.flat_map(|term| &term.fields).filter(|field| field.operator == Operator::In);
                format!("the pod is pinned by name to {}", named.flat_map(|field| &field.values).unique().join(", "))
            }
            Reason::NotACandidate(_) => crate::VolumeReason::local_volumes(self.cluster(), self.pod()),
            Reason::Cordoned => "the node is cordoned".to_owned(),
            Reason::OtherNodeNamed => format!("spec.nodeName is {}", self.pod().node.as_deref().unwrap_or_default()),
            Reason::Taint(taint) => format!("taint {taint} is not tolerated"),
            Reason::NodeSelection | Reason::EnforcedNodeSelection => self.unmet_selection(reason, node, true),
            Reason::ConflictingNodeNames => "each node affinity term asks for two different node names".to_owned(),
            Reason::PortTaken { port, by } => format!("host port {port} is taken by {}", self.name_of(*by)),
            Reason::TooManyPods { allowed } => format!("all {allowed} pod slots are taken"),
            Reason::Insufficient { resource, wanted, available, allocatable } => {
                insufficient(resource, *wanted, *available, *allocatable) + &self.deferred_resize(resource, node)
            }
            Reason::SpreadKeyMissing { key } => format!("the node has no label {key} to spread by"),
            Reason::Skew(skew) => self.skewed(skew, node),
            Reason::NoAffinePod { term } => {
                let term = &self.pod().spec.placement.pod_terms[*term];
                let (key, selector) = (&term.topology_key, term.selector.as_ref());
                match (selector, self.cluster().nodes.topology(key).value_of(node)) {
                    (None, _) => "an affinity term has no labelSelector, so no pod can meet it".to_owned(),
                    (_, None) => format!("the node has no label {key}, which its pod affinity needs"),
                    (Some(selector), _) => format!("needs a pod with {selector} {}", self.same_domain(key, node)),
                }
            }
            Reason::AntiAffinity { key, near } => {
                format!("must keep away from {} {}", self.name_of(*near), self.same_domain(key, node))
            }
            Reason::RepelledBy { key, pod } => {
                format!("{} repels it {}", self.name_of(*pod), self.same_domain(key, node))
            }
            Reason::Volume(reason) => reason.detail(self.cluster(), self.pod(), node),
            Reason::Devices(reason) => reason.detail(self.cluster(), self.pod()),
            Reason::VirtualNode => "a virtual node takes only the pods that ask for it".to_owned(),
        }
    }

    pub(crate) fn name_of(&self, pod: Option<PodId>) -> String {
        let pod = pod.and_then(|id| self.cluster().pods.get(id));
        pod.map_or_else(|| "a pod nominated to the node".to_owned(), |pod| pod.key.to_string())
    }

    fn same_domain(&self, key: &Sym, node: NodeId) -> String {
        if key == keys::HOSTNAME { "on the same host".to_owned() } else { format!("in {}", self.domain_of(key, node)) }
    }

    fn domain_of(&self, key: &Sym, node: NodeId) -> String {
        let value = self.cluster().nodes.topology(key).value_of(node).map_or("", Sym::as_str);
        match key.as_str() {
            keys::HOSTNAME => "this host".to_owned(),
            keys::ZONE | keys::BETA_ZONE => format!("zone {value}"),
            keys::REGION | keys::BETA_REGION => format!("region {value}"),
            _ => format!("{key}={value}"),
        }
    }

    fn skewed(&self, skew: &Skew, node: NodeId) -> String {
        let Skew { key, skew, max_skew, here, emptiest } = skew;
        let against = match emptiest {
            Emptiest::Domain { value, pods } => {
                format!("{pods} {} {value}", if key == keys::HOSTNAME { "on" } else { "in" })
            }
            Emptiest::TooFewDomains { domains, min_domains } => {
                format!("and the minimum counts as 0 with {domains} of minDomains {min_domains}")
            }
        };
        let (domain, plural) = (self.domain_of(key, node), if *here == 1 { "" } else { "s" });
        format!(
            "{domain} would have skew {skew}, over maxSkew {max_skew} ({here} matching pod{plural} there, {against})"
        )
    }

    /// [`Self::detail`] without the node's own label values, so that it holds for nodes that differ in them.
    pub fn requirement(&self, reason: &Reason, node: NodeId) -> String {
        match reason {
            Reason::NodeSelection | Reason::EnforcedNodeSelection => self.unmet_selection(reason, node, false),
            _ => self.detail(reason, node),
        }
    }

    fn unmet_selection(&self, reason: &Reason, node: NodeId, with_values: bool) -> String {
        if *reason == Reason::EnforcedNodeSelection {
            let terms = self.context.profile.added_required_nodes.as_deref().unwrap_or_default();
            return format!("the profile {} {}", self.context.profile.name, self.unmet_terms(terms, node, with_values));
        }
        let placement = &self.pod().spec.placement;
        let nodes = &self.cluster().nodes;
        match placement.node_selector.iter().find(|(key, value)| nodes.topology(key).value_of(node) != Some(value)) {
            Some((key, value)) => format!("needs {key}={value}{}", self.actual(key, node, with_values)),
            None => self.unmet_terms(placement.required_nodes.as_deref().unwrap_or_default(), node, with_values),
        }
    }

    fn unmet_terms(&self, terms: &[NodeTerm], node: NodeId, with_values: bool) -> String {
        let nodes = &self.cluster().nodes;
        let is_unmet = |r: &&Requirement| !r.accepts(nodes.topology(&r.key).value_of(node));
        let explain = |term: &NodeTerm| match term.expressions.iter().find(is_unmet) {
            Some(unmet) => format!("needs {unmet}{}", self.actual(&unmet.key, node, with_values)),
            None if term.expressions.is_empty() && term.fields.is_empty() => "an empty term matches no node".to_owned(),
            None => format!("needs {term}"),
        };
        if terms.is_empty() {
            "its node affinity has no terms".to_owned()
        } else {
            terms.iter().map(explain).join("; or ")
        }
    }

    fn actual(&self, key: &Sym, node: NodeId, with_values: bool) -> String {
        match self.cluster().nodes.topology(key).value_of(node) {
            // Naming each node's own hostname would keep nodes with the same reason from sharing a line.
            Some(_) if key == keys::HOSTNAME => ", which is another node".to_owned(),
            _ if !with_values => String::new(),
            Some(value) if value.is_empty() => ", the node's value is empty".to_owned(),
            Some(value) => format!(", the node has {value}"),
            None => ", the node has no such label".to_owned(),
        }
    }
}

fn insufficient(name: &str, wanted: i64, available: i64, allocatable: i64) -> String {
    let available = available.max(0);
    let (mut needs, mut has) = (resource::show(name, wanted), resource::show(name, available));
    if needs == has {
        (needs, has) = (wanted.to_string(), available.to_string());
    }
    let offers_none = if allocatable == 0 { " (the node has none)" } else { "" };
    format!("requires {needs}, available {has}{offers_none}")
}

impl Attempt<'_> {
    /// The room on a node that is held for a pod which is yet to get it.
    fn deferred_resize(&self, name: &str, node: NodeId) -> String {
        let cluster = self.cluster();
        let here = cluster.pods.resizing().map(|id| &cluster.pods[id]).filter(|pod| cluster.node_of(pod) == Some(node));
        let largest = here.map(|pod| (pod.ungranted(name), &pod.key)).max().filter(|(amount, _)| *amount > 0);
        let word =
            |(amount, pod)| format!("; {} is held for the deferred resize of {pod}", resource::show(name, amount));
        largest.map(word).unwrap_or_default()
    }
}
