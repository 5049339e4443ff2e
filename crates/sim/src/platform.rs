//! Whether a pod's images run on a node's operating system and architecture, which the scheduler does not ask.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use whatif_model::{Cluster, Node, NodeId, Phase, Pod, Sym, Warning};

/// One of the two parts of a platform.
struct Axis {
    of: fn(&Node) -> Option<&Sym>,
    /// How the labels end by which a pod chooses.
    label: &'static str,
    /// Nearly every image is built for it.
    usual: &'static str,
}

const AXES: [Axis; 2] = [
    Axis { of: Node::os, label: "/os", usual: "linux" },
    Axis { of: Node::architecture, label: "/arch", usual: "amd64" },
];

type Values = [BTreeSet<Sym>; 2];

/// Where a cluster's images have run. It is worked out when first needed, which most clusters never do.
#[derive(Default)]
pub struct Platforms {
    cluster: Arc<Cluster>,
    of_nodes: OnceLock<Values>,
    by_repository: OnceLock<FxHashMap<String, Values>>,
}

/// It is only a cache, which forks share.
impl std::fmt::Debug for Platforms {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Platforms").finish_non_exhaustive()
    }
}

pub enum Mismatch {
    /// Hardly any image is built for two operating systems.
    Os { image: Sym, os: Sym },
    /// Many are built for several architectures.
    Unknown(Warning),
}

impl Platforms {
    pub fn of(cluster: Arc<Cluster>) -> Self {
        Self { cluster, ..Self::default() }
    }

    pub fn mismatch(&self, pod: &Pod, node: &Node) -> Option<Mismatch> {
        let in_use = self.of_nodes.get_or_init(|| {
            let nodes = &self.cluster.nodes;
            // Nearly all nodes have both labels, and one of those with each value stands for the rest.
            let topologies = AXES.each_ref().map(|axis| nodes.topology(&format!("kubernetes.io{}", axis.label).into()));
            let is_machine = |id: &NodeId| !nodes[*id].hypothetical;
            let mut samples = nodes.all().difference(&topologies[0].labelled().intersection(topologies[1].labelled()));
            for topology in topologies {
                samples.extend(
                    (0..topology.domain_slots()).filter_map(|it| topology.members(it).to_set().iter().find(is_machine)),
                );
            }
            samples.iter().filter(is_machine).fold(Values::default(), |mut values, id| {
                add(&mut values, &nodes[id]);
                values
            })
        });
        AXES.iter().enumerate().find_map(|(at, axis)| {
            let value = (axis.of)(node).filter(|value| in_use[at].iter().any(|other| other != *value))?;
            if chooses(pod, axis.label) {
                return None;
            }
            pod.spec.containers.iter().filter(|it| !it.image.is_empty()).find_map(|container| {
                let image = container.image.clone();
                let seen = self.by_repository.get_or_init(|| index(&self.cluster)).get(repository(&image));
                match seen.map(|seen| &seen[at]).filter(|seen| !seen.is_empty()) {
                    Some(seen) if seen.contains(value) => None,
                    None if value == axis.usual => None,
                    Some(_) if at == 0 => Some(Mismatch::Os { image, os: value.clone() }),
                    seen => {
                        let seen = seen.into_iter().flatten().cloned().collect();
                        Some(Mismatch::Unknown(Warning::ImagePlatform { image, platform: value.clone(), seen }))
                    }
                }
            })
        })
    }
}

/// A pod that names the platforms it wants is taken at its word.
fn chooses(pod: &Pod, label: &str) -> bool {
    pod.spec.placement.required_keys().any(|key| key.ends_with(label))
}

fn add(values: &mut Values, node: &Node) {
    for (values, axis) in values.iter_mut().zip(&AXES) {
        values.extend((axis.of)(node).filter(|value| !values.contains(*value)).cloned());
    }
}

/// A node only pulls an image that has its platform, so its list of images counts like a pod that ran.
fn index(cluster: &Cluster) -> FxHashMap<String, Values> {
    let mut index: FxHashMap<&str, Values> = FxHashMap::default();
    for (id, node) in cluster.nodes.iter().filter(|(_, node)| !node.hypothetical) {
        let ran = cluster
            .pods
            .resolve(cluster.pods.on_node(id))
            .filter(|(_, pod)| pod.ready || pod.phase == Phase::Succeeded);
        let ran = ran.flat_map(|(_, pod)| pod.spec.containers.iter().map(|container| &container.image));
        for image in ran.chain(node.images.iter().map(|(name, _)| name)) {
            add(index.entry(repository(image)).or_default(), node);
        }
    }
    index.into_iter().map(|(name, values)| (name.to_owned(), values)).collect()
}

/// Without its tag, since a project seldom changes its platforms from one release to the next.
fn repository(image: &str) -> &str {
    let name = image.split('@').next().unwrap_or(image);
    let name = name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(name, |(name, _)| name);
    name.trim_start_matches("docker.io/").trim_start_matches("library/")
}
