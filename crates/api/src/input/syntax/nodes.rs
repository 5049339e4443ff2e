//! Nodes that do not exist yet: `m5.2xlarge:2:us-east-1a`, or `cpu=8,memory=32Gi,label=disk=ssd,count=2`.

use std::collections::BTreeSet;

use whatif_model::resource::{CPU, MEMORY, PODS};
use whatif_model::{Cluster, Labels, Quantity, Resources, Sym, Taint, Toleration};
use whatif_sim::autoscalers::karpenter::machine;
use whatif_sim::growth::Stated;
use whatif_sim::hypothetical::{NodeTemplate, first_worker, machines};

use super::resources::resources_or;
use super::scanner::{Scanner, Word};
use crate::{Error, ErrorKind, near, words};

/// The most that one question can add or imagine, which is the most that Kubernetes supports in a cluster.
pub const MAX_NODES: u32 = 5000;

#[derive(Clone, Debug, Default)]
pub struct NewNodes {
    /// An instance type, a pool or a node to copy.
    model: Option<String>,
    count: Option<u32>,
    pub zone: Option<Sym>,
    allocatable: Resources,
    labels: Labels,
    taints: Vec<Taint>,
}

/// One machine, with no count.
pub fn node_shape(cluster: &Cluster, text: &str) -> Result<NodeTemplate, Error> {
    match NewNodes::parse(text)? {
        NewNodes { count: Some(_), .. } => Err(Word::whole(text).error("give a shape, without a count")),
        nodes => nodes.template(cluster),
    }
}

impl NewNodes {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let (mut nodes, mut start) = (Self::default(), 0);
        for (position, item) in text.split(',').enumerate() {
            let (indent, whole) = (item.len() - item.trim_start().len(), Word::whole(text));
            let word = whole.part(start + indent, start + indent + item.trim().len());
            start += item.len() + 1;
            let read = match word.text.split_once('=') {
                Some((key, value)) => nodes.read_setting(key.trim(), value.trim()),
                None if position == 0 && !word.text.is_empty() => nodes.read_model(word.text),
                None => Err(invalid("expected TYPE:COUNT:ZONE, or settings such as cpu=8,memory=32Gi,count=2")),
            };
            read.map_err(|error| word.error(error.message).suggesting(error.suggestions))?;
        }
        if nodes.model.is_none() && [CPU, MEMORY].iter().any(|name| nodes.allocatable.amount(name) == 0) {
            return Err(Word::whole(text).error("a custom shape needs both cpu and memory, as in cpu=8,memory=32Gi"));
        }
        Ok(nodes)
    }

    pub fn count(&self) -> u32 {
        self.count.unwrap_or(1)
    }

    pub fn template(&self, cluster: &Cluster) -> Result<NodeTemplate, Error> {
        let template = match &self.model {
            Some(name) => model(cluster, name)?,
            None => NodeTemplate::custom(cluster, self.allocatable.clone(), &Labels::default(), Vec::new()),
        };
        let placed = self.zone.iter().fold(template, |template, zone| template.in_zone(cluster, zone));
        Ok(placed.with(&self.allocatable, &self.labels, &self.taints))
    }

    fn read_model(&mut self, text: &str) -> Result<(), Error> {
        let mut parts = text.split([':', '@']);
        let model = parts.next().map(str::trim).filter(|model| !model.is_empty());
        self.model = Some(model.ok_or_else(|| invalid("name an instance type, a pool or a node first"))?.to_owned());
        for part in parts.map(str::trim) {
            let is_count =
                self.count.is_none() && part.trim_start_matches('-').chars().all(|c| c.is_ascii_digit() || c == '.');
            self.read_setting(if is_count { "count" } else { "zone" }, part)?;
        }
        Ok(())
    }

    fn read_setting(&mut self, key: &str, mut value: &str) -> Result<(), Error> {
        if let Some((own, count)) = value.rsplit_once(':').filter(|(_, count)| count.parse::<u32>().is_ok()) {
            self.read_setting("count", count)?;
            value = own.trim_end();
        }
        let is_repeated = match key {
            "count" => {
                let count = value.parse().ok().filter(|count| (1..=MAX_NODES).contains(count));
                self.count
                    .replace(count.ok_or_else(|| invalid(format!("the count is a number from 1 to {MAX_NODES}")))?)
                    .is_some()
            }
            "zone" if value.is_empty() => return Err(invalid("name the zone")),
            "zone" => self.zone.replace(Scanner::new(value).only_value()?.text.into()).is_some(),
            "label" => return self.read_label(value),
            "taint" => return self.read_taint(value),
            PODS => self.set(PODS.into(), super::quantity(PODS, value)?),
            _ => {
                let expected =
                    "expected cpu, memory, pods, count, zone, label, taint, or a resource such as nvidia.com/gpu";
                let (text, names) =
                    (format!("{key}={value}"), ["cpu", "memory", "pods", "count", "zone", "label", "taint"]);
                resources_or(&text, expected, &names)?.into_iter().any(|(name, amount, _)| self.set(name, amount))
            }
        };
        if is_repeated { Err(invalid(format!("{key} is given twice"))) } else { Ok(()) }
    }

    fn read_label(&mut self, text: &str) -> Result<(), Error> {
        let label = super::node_selector(&[text.to_owned()])?;
        if let Some((key, _)) = label.iter().find(|(key, new)| self.labels.get(key).is_some_and(|old| old != *new)) {
            return Err(invalid(format!("the label {key} is given two values")));
        }
        self.labels = self.labels.merged(&label);
        Ok(())
    }

    fn read_taint(&mut self, text: &str) -> Result<(), Error> {
        let Some(Toleration { key: Some(key), value, effect: Some(effect), .. }) = super::tolerations(text)?.pop()
        else {
            return Err(invalid("write a taint as KEY=VALUE:EFFECT, such as taint=dedicated=batch:NoSchedule"));
        };
        let value = value.unwrap_or_default();
        if self.taints.iter().any(|taint| taint.key == key && taint.effect == effect && taint.value != value) {
            return Err(invalid(format!("the taint {key} is given two values")));
        }
        self.taints.push(Taint { key, value, effect });
        Ok(())
    }

    /// True if it was set already.
    fn set(&mut self, name: Sym, amount: Quantity) -> bool {
        let was_set = self.allocatable.get(&name).is_some();
        self.allocatable.set(name, amount);
        was_set
    }
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

fn model(cluster: &Cluster, name: &str) -> Result<NodeTemplate, Error> {
    let copy = || {
        let (id, _) =
            machines(cluster).find(|(_, node)| node.name == name || node.pool().is_some_and(|pool| pool == name))?;
        Some(NodeTemplate::copy_of(cluster, id))
    };
    let listed = || machine(cluster, &Stated::of(cluster).instance_type(&name.into()), first_worker(cluster)?);
    NodeTemplate::of_type(cluster, name).or_else(copy).or_else(listed).ok_or_else(|| {
        let types: BTreeSet<&str> =
            machines(cluster).filter_map(|(_, node)| Some(node.instance_type()?.as_str())).collect();
        let known = if types.is_empty() {
            "Name a node to copy".to_owned()
        } else {
            format!("Use {}", words::one_of(types.iter().take(8)))
        };
        let message = format!(
            "no node has the instance type, pool or name {name:?}. {known}, or describe it, as in cpu=8,memory=32Gi"
        );
        Error::new(ErrorKind::NotFound, message).suggesting(near::matches(name, types))
    })
}
