//! CSI's accessibility requirement, built as the external provisioner builds it.

use itertools::Itertools;
use whatif_model::{Cluster, Labels, NodeId, Nodes, PersistentVolumeClaim, Reach, StorageClass, Sym};

use super::Failure;

/// The external provisioner's flags, which cannot be read from the cluster. The default is its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ProvisionerFlags {
    /// `--strict-topology`.
    pub strict_topology: bool,
    /// `--immediate-topology=false`.
    pub no_immediate_topology: bool,
}

/// The volume must be reachable from one of `requisite`; `preferred` is tried first to last. Empty is no constraint.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Accessibility {
    pub requisite: Vec<Labels>,
    pub preferred: Vec<Labels>,
}

impl Accessibility {
    /// `keys` are the driver's topology keys, on the selected node if there is one.
    pub(super) fn new(
        cluster: &Cluster,
        claim: &PersistentVolumeClaim,
        class: &StorageClass,
        keys: &[Sym],
        node: Option<NodeId>,
        flags: ProvisionerFlags,
    ) -> Result<Self, Failure> {
        if keys.is_empty() {
            return Ok(Self::default());
        }
        let selected = node.map(|node| selected_topology(cluster, keys, node)).transpose()?;
        let allowed = class.allowed.topologies();
        let covers = |topology: &Labels, own: &Labels| topology.iter().all(|(key, value)| own.get(key) == Some(value));
        if let Some(own) = &selected
            && !allowed.is_empty()
            && !allowed.iter().any(|topology| covers(topology, own))
        {
            let (class, allowed) = (&class.name, &class.allowed);
            return Err(Failure::because(format!(
                "the class {class} only allows volumes {allowed}, and the driver knows the node as {own}"
            )));
        }
        let mut requisite = match &selected {
            Some(own) if flags.strict_topology => vec![own.clone()],
            _ if !allowed.is_empty() => allowed,
            None if flags.no_immediate_topology => return Ok(Self::default()),
            _ => topologies_in_use(&cluster.nodes, keys),
        };
        if requisite.is_empty() {
            let cause = format!("no node has the driver's topology labels ({})", keys.iter().join(", "));
            return Err(Failure::said(
                format!("topologyKeys [{}] were not found on any nodes", keys.iter().join(" ")),
                cause,
            ));
        }
        sort(&mut requisite);
        let first = match &selected {
            Some(own) => requisite.iter().position(|topology| covers(topology, own)).unwrap_or(0),
            None => spreading_offset(&claim.key.name) as usize % requisite.len(),
        };
        let mut preferred = requisite.clone();
        preferred.rotate_left(first);
        Ok(Self { requisite, preferred })
    }

    /// The topologies to try, in order: requisite is mandatory, and preferred ranks within it.
    pub fn order(&self) -> impl Iterator<Item = &Labels> {
        let is_allowed = |topology: &&Labels| self.requisite.is_empty() || self.requisite.contains(topology);
        self.preferred.iter().filter(is_allowed).chain(&self.requisite).unique()
    }
}

fn selected_topology(cluster: &Cluster, keys: &[Sym], node: NodeId) -> Result<Labels, Failure> {
    let node = &cluster.nodes[node];
    let label = |key: &Sym| match node.labels.get(key) {
        Some(value) => Ok((key.clone(), value.clone())),
        None => Err(Failure::because(format!("{} lacks the driver's topology label {key}", node.name))),
    };
    keys.iter().map(label).collect()
}

/// Each combination of the keys' values on a node that has them all, cordoned and unready nodes included.
pub(crate) fn topologies_in_use(nodes: &Nodes, keys: &[Sym]) -> Vec<Labels> {
    let mut left = nodes.all().clone();
    keys.iter().for_each(|key| left.intersect(nodes.topology(key).labelled()));
    let mut found = Vec::new();
    loop {
        let Some(node) = left.iter().next() else { break };
        let values = keys.iter().filter_map(|key| Some((key.clone(), nodes.topology(key).value_of(node)?.clone())));
        let topology: Labels = values.collect();
        left.subtract(&Reach::of_topologies(std::slice::from_ref(&topology)).nodes(nodes));
        found.push(topology);
    }
    sort(&mut found);
    found
}

fn sort(topologies: &mut Vec<Labels>) {
    topologies.sort_by(|a, b| a.iter().len().cmp(&b.iter().len()).then_with(|| a.iter().cmp(b.iter())));
    topologies.dedup();
}

/// Sends a StatefulSet's replicas round the topologies, and all claims of one replica to the same one.
fn spreading_offset(claim: &str) -> u32 {
    let numbered = claim.rsplit_once('-').and_then(|(stem, index)| Some((stem, index.parse::<u32>().ok()?)));
    let (word, index) = numbered.map_or((claim, 0), |(stem, index)| (stem.rsplit('-').next().unwrap_or(stem), index));
    let fnv1 = word.bytes().fold(0x811c_9dc5_u32, |hash, byte| hash.wrapping_mul(0x0100_0193) ^ u32::from(byte));
    fnv1.wrapping_add(index)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_offset_is_fnv1_of_the_set_name_plus_the_ordinal() {
        // The published FNV-1 value of "foobar".
        assert_eq!(spreading_offset("foobar"), 0x31f0_b262);
        assert_eq!(spreading_offset("data-foobar-2"), 0x31f0_b264);
        assert_eq!(spreading_offset("logs-my-foobar-2"), 0x31f0_b264);
        assert_ne!(spreading_offset("data-foobar"), 0x31f0_b262);
    }

    #[test]
    fn preferred_ranks_within_requisite() {
        let zones = |names: &str| names.split_whitespace().map(|z| [("zone", z)].into_iter().collect()).collect_vec();
        let order = |requisite, preferred| {
            Accessibility { requisite: zones(requisite), preferred: zones(preferred) }.order().cloned().collect_vec()
        };
        assert_eq!(order("a b c", "x c"), zones("c a b"));
        assert_eq!(order("", "x c"), zones("x c"));
        assert_eq!(order("", ""), zones(""));
    }
}
