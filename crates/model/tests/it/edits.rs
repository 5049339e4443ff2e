//! The indexed cluster against a plain one, under random edits.

use fastrand::Rng;
use whatif_model::*;

use super::plain::Plain;
use super::selectors::{random_labels, random_selector};
use super::{pick, requests, resources};

pub const NAMESPACES: [&str; 2] = ["a", "b"];
pub const NAMES: [&str; 3] = ["x", "y", "z"];
const PODS: usize = 25;

#[derive(Clone, Default)]
struct Pair {
    indexed: Cluster,
    plain: Plain,
}

impl Pair {
    fn put(&mut self, object: impl Into<Object>) {
        let object = object.into();
        self.plain.put(object.clone());
        self.indexed.put(object);
    }

    /// `nodes` is how many node names are in play.
    fn edit(&mut self, dice: &mut Rng, nodes: usize) {
        let node = Sym::from(format!("n{}", dice.usize(..nodes)));
        let pod = Key::new(pick(dice, &NAMESPACES), format!("p{}", dice.usize(..PODS)));
        let key = Key::new(pick(dice, &NAMESPACES), pick(dice, &NAMES));
        match dice.u8(..20) {
            0..3 => self.put(random_node(dice, node)),
            3..5 => {
                if let Some(id) = self.indexed.nodes.id(&node) {
                    self.indexed.edit_node(id, |node| change_node(&mut dice.clone(), node));
                }
                if let Some(mut node) = self.plain.node(&node).cloned() {
                    change_node(dice, &mut node);
                    self.plain.put(node.into());
                }
            }
            5..10 => self.put(random_pod(dice, pod, &node)),
            10..15 => {
                if let Some(id) = self.indexed.pods.id(&pod) {
                    self.indexed.edit_pod(id, |pod| change_pod(&mut dice.clone(), pod, &node));
                }
                let found = self.plain.pods().find(|other| other.key == pod).cloned();
                if let Some(mut pod) = found {
                    change_pod(dice, &mut pod, &node);
                    self.plain.put(pod.into());
                }
            }
            15 => self.put(PodDisruptionBudget {
                key,
                selector: dice.bool().then(|| random_selector(dice)),
                ..PodDisruptionBudget::default()
            }),
            16 => {
                let set = WorkloadKey::new(key.namespace.clone(), WorkloadKind::ReplicaSet, key.name);
                let parent = WorkloadKey::new(key.namespace, WorkloadKind::Deployment, pick(dice, &NAMES));
                let set = Workload::new(set, PodTemplate::default(), ControllerSpec::ReplicaSet { revision: 0 });
                self.put(Workload { owner: dice.bool().then_some(parent), ..set });
            }
            _ => {
                let (node, pod) = ((Kind::Node, Key::new("", node)), (Kind::Pod, pod));
                let (kind, key) = pick(
                    dice,
                    &[node, pod.clone(), pod, (Kind::PodDisruptionBudget, key.clone()), (Kind::ReplicaSet, key)],
                );
                self.indexed.remove(kind, &key);
                self.plain.remove(&(kind, key));
            }
        }
    }
}

fn random_node(dice: &mut Rng, name: Sym) -> Node {
    let mut node = Node { name, labels: random_labels(dice), hypothetical: dice.bool(), ..Node::default() };
    (0..4).for_each(|_| change_node(dice, &mut node));
    node
}

fn change_node(dice: &mut Rng, node: &mut Node) {
    match dice.u8(..7) {
        0 => node.cordon(),
        1 => node.uncordon(),
        2 => node.labels = random_labels(dice).with(keys::HOSTNAME, node.name.clone()),
        3 => node.add_taint(Taint::new(
            pick(dice, &NAMES),
            "",
            pick(dice, &[Effect::NoSchedule, Effect::PreferNoSchedule]),
        )),
        4 => node.taints.truncate(1),
        5 => node.allocatable = resources(pick(dice, &["", "cpu=4,pods=10", "cpu=1,memory=1Gi,example.com/gpu=2"])),
        _ => {
            node.images =
                NAMES.into_iter().filter(|_| dice.bool()).map(|name| (name.into(), 1)).collect::<Vec<_>>().into()
        }
    }
}

fn random_pod(dice: &mut Rng, key: Key, node: &Sym) -> Pod {
    let (labels, spec) = (random_labels(dice), random_spec(dice));
    let mut pod = Pod { key, labels, spec, node: dice.bool().then(|| node.clone()), ..Pod::default() };
    (0..3).for_each(|_| change_pod(dice, &mut pod, node));
    pod
}

fn change_pod(dice: &mut Rng, pod: &mut Pod, node: &Sym) {
    match dice.u8(..10) {
        0 => pod.node = Some(node.clone()),
        1 => pod.node = None,
        2 => pod.labels = random_labels(dice),
        3 => pod.spec = random_spec(dice),
        4 => pod.phase = pick(dice, &[Phase::Pending, Phase::Running, Phase::Succeeded, Phase::Failed]),
        5 => pod.ready = !pod.ready,
        6 => pod.deleted = dice.bool().then_some(1),
        7 => pod.owner = Some(WorkloadKey::new(pod.namespace().clone(), WorkloadKind::ReplicaSet, pick(dice, &NAMES))),
        8 => pod.rare_mut().nominated_node = dice.bool().then(|| node.clone()),
        _ => pod.rare_mut().resizing = vec![("c0".into(), resources(pick(dice, &["cpu=3", "memory=5Gi"])))],
    }
}

fn random_spec(dice: &mut Rng) -> Shared<PodSpec> {
    let wanted = pick(dice, &["", "cpu=100m", "cpu=1,memory=1Gi", "example.com/gpu=1"]);
    let mut spec = PodSpec::clone(&requests::pod(&[(Role::Main, wanted)]).spec);
    spec.priority = Some(dice.i32(-2..30));
    spec.edit_containers(|containers| containers[0].ports = vec![Port { host_port: dice.u16(..3), ..Port::default() }]);
    spec.volumes = (0..dice.usize(..3))
        .map(|_| PodVolume { name: "data".into(), source: VolumeSource::Claim(pick(dice, &NAMES).into()) })
        .collect();
    spec.edit_placement(|placement| {
        for _ in 0..dice.usize(..3) {
            let mut term = PodTerm::new(TermKind::RequiredAntiAffinity, keys::HOSTNAME, random_selector(dice));
            term.namespace_selector = dice.bool().then(Selector::default);
            placement.pod_terms.push(term.into());
        }
    });
    spec.into()
}

#[test]
fn every_index_agrees_with_a_scan_and_no_fork_affects_another() {
    for seed in 0..12 {
        let mut dice = Rng::with_seed(seed);
        // Sets of nodes change their form past 16 members, and grow past 64.
        let nodes = [4, 150][seed as usize % 2];
        let mut forks = vec![Pair::default()];
        (0..nodes).for_each(|number| forks[0].put(random_node(&mut dice, format!("n{}", number * 7 % 160).into())));
        for step in 0..500 {
            let chosen = dice.usize(..forks.len());
            if step % 125 == 124 {
                forks.push(forks[chosen].clone());
            }
            if step % 60 == 59 {
                forks[chosen].indexed.compact();
            }
            forks[chosen].edit(&mut dice, nodes);
            if step % 25 == 24 {
                println!("seed {seed}, step {step}");
                forks.iter().for_each(|fork| fork.plain.check(&fork.indexed, &mut dice));
            }
        }
    }
}

#[test]
fn the_same_objects_in_any_order_get_the_same_ids() {
    let (mut dice, mut pair) = (Rng::with_seed(1), Pair::default());
    (0..400).for_each(|_| pair.edit(&mut dice, 20));
    let ids = |cluster: &Cluster| {
        let nodes: Vec<_> = cluster.nodes.iter().map(|(id, node)| (id, node.name.clone())).collect();
        (nodes, cluster.pods.iter().map(|(id, pod)| (id, pod.key.clone())).collect::<Vec<_>>())
    };
    let mut objects = pair.indexed.objects();
    let first = Cluster::from_iter(objects.clone());
    dice.shuffle(&mut objects);
    let second = Cluster::from_iter(objects);
    assert_eq!(ids(&first), ids(&second));
    pair.plain.check(&second, &mut dice);
}

#[test]
fn an_image_that_no_node_has_forgets_its_size() {
    let node = |size| Node { name: "n".into(), images: vec![("app".into(), size)].into(), ..Node::default() };
    let mut cluster = Cluster::default();
    cluster.put(node(1));
    cluster.put(node(2));
    assert_eq!(cluster.nodes.image(&"app".into()).map(|image| image.size), Some(2));
}

#[test]
fn a_deployment_has_the_pods_of_a_replica_set_that_is_not_in_the_input() {
    let key = |kind, name| WorkloadKey::new("a", kind, name);
    let (web, set) = (key(WorkloadKind::Deployment, "web"), key(WorkloadKind::ReplicaSet, "web-5d8f"));
    let labels = super::labels("pod-template-hash=5d8f");
    let pod = Pod { key: Key::new("a", "web-5d8f-x"), labels, owner: Some(set), ..Pod::default() };
    let mut cluster = Cluster::default();
    let id = cluster.put_pod(pod.clone());
    assert_eq!(cluster.workloads.of_pod(&pod), web);
    assert_eq!(cluster.pods_of(&web), [id]);
}

#[test]
fn a_large_group_is_counted_by_node_as_its_members_are() {
    let (mut cluster, mut dice) = (Cluster::default(), Rng::with_seed(1));
    let namespace = Sym::from("a");
    for step in 0..3000 {
        let key = Key::new(namespace.clone(), format!("p{}", dice.usize(..600)));
        let node = (dice.u8(..5) > 0).then(|| format!("n{}", dice.usize(..7)).into());
        match dice.u8(..6) {
            0 => cluster.remove(Kind::Pod, &key),
            roll => cluster.put(Pod { key, node, deleted: (roll == 1).then_some(1), ..Pod::default() }),
        }
        if step % 100 == 0 {
            let (mut balance, any) = (std::collections::BTreeMap::new(), Selector::default());
            let each = cluster.pods.matching(&namespace, &any).filter(|it| !it.terminating).filter_map(|it| it.node);
            each.for_each(|node| *balance.entry(node).or_insert(0) += 1);
            cluster
                .pods
                .homes(&namespace, &any)
                .iter()
                .for_each(|(node, pods)| *balance.entry(node).or_insert(0) -= pods);
            assert!(balance.values().all(|left| *left == 0), "{balance:?}");
        }
    }
    assert!(cluster.pods.len() > 400);
}

#[test]
fn shortlists_hold_in_every_fork_whichever_asked_first() {
    use std::collections::BTreeSet;

    let mut dice = fastrand::Rng::with_seed(0);
    let mut forks = vec![Cluster::default()];
    for step in 0..3000 {
        let (chosen, name) = (dice.usize(..forks.len()), dice.u32(..700).to_string());
        let key = whatif_model::WorkloadKey::new("a", whatif_model::WorkloadKind::ReplicaSet, name.as_str());
        let (count, fork, pod) = (forks.len(), &mut forks[chosen], Key::new("a", name.as_str()));
        match dice.u8(..30) {
            0 if count < 4 => forks.push(forks[chosen].clone()),
            1 if chosen > 0 => drop(forks.remove(chosen)),
            2..6 => [Kind::Pod, Kind::ReplicaSet].into_iter().for_each(|kind| fork.remove(kind, &pod)),
            _ => {
                let labels = super::labels(&format!("app={name},n={}", dice.u8(..9)));
                let template = whatif_model::PodTemplate { labels: labels.clone(), ..Default::default() };
                fork.put(Pod { key: pod, labels, ..Pod::default() });
                fork.put(whatif_model::Workload::new(
                    key,
                    template,
                    whatif_model::ControllerSpec::ReplicaSet { revision: 0 },
                ));
            }
        }
        let (fork, passes) = (&forks[dice.usize(..forks.len())], |labels: &Labels| labels.value("n").unwrap() == "0");
        if step % 7 == 0 {
            let all = fork.pods.iter().map(|(_, pod)| pod).filter(|pod| passes(&pod.labels));
            let expected = BTreeSet::from_iter(all.map(|pod| &pod.key.name));
            let pods = fork.sample_pods("zero", |pod| passes(&pod.labels)).map(|pod| &pod.key.name);
            let sets = fork.workloads.passing("zero", |it| passes(&it.template.labels));
            assert_eq!(BTreeSet::from_iter(pods), expected, "step {step}");
            assert_eq!(BTreeSet::from_iter(sets.iter().map(|it| &it.key.name)), expected, "step {step}");
        }
    }
}
