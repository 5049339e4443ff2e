//! The fields of a question that describe a pod, or change the one that it names.

use whatif_model::resource::{self, CPU, MEMORY};
use whatif_model::{
    Cluster, Container, Labels, NodeTerm, PodSpec, Requirement, Resources, Role, Sym, Toleration, Warning,
};

use super::FitQuestion;
use crate::input::node_labels;
use crate::{Error, near, syntax};

#[derive(Default, PartialEq)]
pub(super) struct Shape {
    requests: Resources,
    node_selector: Labels,
    tolerations: Vec<Toleration>,
    terms: Vec<NodeTerm>,
    priority_class: Option<Sym>,
    unit_warnings: Vec<Warning>,
}

impl Shape {
    pub fn parse(question: &FitQuestion) -> Result<Self, Error> {
        let at = |field: &'static str| move |error: Error| error.in_field(field);
        let mut shape = Self {
            node_selector: syntax::node_selector(&question.selector).map_err(at("selector"))?,
            ..Self::default()
        };
        shape.priority_class = question.priority_class.as_deref().map(Sym::new);
        let mut requests = Vec::new();
        for (name, text) in [(CPU, &question.cpu), (MEMORY, &question.memory)] {
            if let Some(text) = text {
                requests.push((name.into(), syntax::quantity(name, text).map_err(at(name))?, text.as_str()));
            }
        }
        for text in &question.resources {
            requests.extend(syntax::resources(text).map_err(at("resources"))?);
        }
        for (name, quantity, text) in requests {
            if shape.requests.get(&name).is_some() {
                return Err(Error::invalid("resources", format!("{name} is given twice")));
            }
            shape.unit_warnings.extend(syntax::unit_warning(&name, text));
            shape.requests.set(name, quantity);
        }
        for text in &question.tolerations {
            shape.tolerations.extend(syntax::tolerations(text).map_err(at("tolerations"))?);
        }
        for text in &question.affinity {
            shape.terms.push(syntax::affinity_term(text).map_err(at("affinity"))?);
        }
        Ok(shape)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Requests replace those of the first main container, and an affinity the required one. The rest is added.
    pub fn apply(&self, spec: &mut PodSpec) {
        if self.is_empty() {
            return;
        }
        spec.edit_containers(|containers| self.set_requests(containers));
        spec.edit_tolerations(|tolerations| tolerations.extend_from_slice(&self.tolerations));
        spec.edit_placement(|placement| {
            placement.node_selector = placement.node_selector.merged(&self.node_selector);
            if !self.terms.is_empty() {
                placement.required_nodes = Some(self.terms.clone());
            }
        });
        if self.priority_class.is_some() {
            (spec.priority_class, spec.priority, spec.preempts) = (self.priority_class.clone(), None, None);
        }
        for (name, quantity) in self.requests.iter() {
            if spec.pod_level_request(name).is_some() {
                spec.requests.set(name.clone(), quantity);
                spec.limits.remove(name);
            }
        }
    }

    fn set_requests(&self, containers: &mut Vec<Container>) {
        let main = containers.iter().position(|container| container.role == Role::Main).unwrap_or_else(|| {
            containers.push(Container { name: "main".into(), ..Container::default() });
            containers.len() - 1
        });
        let Container { requests, limits, .. } = &mut containers[main];
        for (name, quantity) in self.requests.iter() {
            requests.set(name.clone(), quantity);
            // The API server refuses a request above its limit, and a scalar one that is not its limit.
            if resource::is_scalar(name) || limits.get(name).is_some_and(|limit| limit < quantity) {
                limits.set(name.clone(), quantity);
            }
        }
    }

    /// What looks like a typo: a unit, or a label, taint or resource that no node has.
    pub fn warnings(&self, cluster: &Cluster) -> Vec<Warning> {
        let selected = self.node_selector.iter().map(|(key, value)| Requirement::equals(key.clone(), value.clone()));
        let labels = selected.chain(self.terms.iter().flat_map(|term| term.expressions.iter().cloned()));
        let mut warnings = self.unit_warnings.clone();
        warnings.extend(
            labels
                .filter_map(|it| node_labels::unmet(cluster, &it))
                .map(|(label, near)| Warning::LabelOnNoNode { label, near }),
        );
        let offered = || cluster.nodes.resource_names().map(|name| name.as_str());
        for name in self.requests.names().filter(|name| offered().all(|offered| offered != name.as_str())) {
            warnings.push(Warning::ResourceOnNoNode { resource: name.clone(), near: near::matches(name, offered()) });
        }
        let taints = || cluster.nodes.taints().map(|(taint, _)| taint);
        for toleration in self.tolerations.iter().filter(|it| !taints().any(|taint| it.tolerates(taint))) {
            if let Some(key) = &toleration.key {
                let near = near::matches_by(key, taints(), |taint| &taint.key, ToString::to_string);
                warnings.push(Warning::TaintOnNoNode { key: key.clone(), near });
            }
        }
        warnings
    }
}
