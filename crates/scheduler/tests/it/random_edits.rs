//! The indexed cluster, however it was edited and forked, against plain lists and against one built afresh.

use std::collections::BTreeMap;

use fastrand::Rng;
use whatif_model::*;
use whatif_scheduler::{Config, NoPreemption, Reason, Scheduler, recorded_allowance};

use crate::plain::Plain;

const KEYS: [&str; 3] = [keys::HOSTNAME, keys::ZONE, "rack"];

fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

fn rarely(rng: &mut Rng) -> bool {
    rng.u8(..6) == 0
}

fn node_name(rng: &mut Rng) -> Sym {
    format!("n{}", rng.u8(..24)).into()
}

fn node(rng: &mut Rng) -> Node {
    let name = node_name(rng);
    // Racks become many in time, and are then counted in another way than zones or hosts.
    let rack = if rng.u8(..3) == 0 { rng.u8(3..20) } else { rng.u8(1..3) }.to_string();
    let labels = [(keys::HOSTNAME, name.as_str()), (keys::ZONE, pick(rng, &["a", "b", "c"])), ("rack", &rack)];
    let mut taints =
        ["spot", "gpu"].map(|key| Taint::new(key, "", pick(rng, &[Effect::NoSchedule, Effect::PreferNoSchedule])));
    rng.shuffle(&mut taints);
    Node {
        labels: labels.into_iter().filter(|_| rng.u8(..10) > 0).collect(),
        taints: taints.into_iter().take(pick(rng, &[0, 0, 0, 0, 0, 0, 1, 2])).collect(),
        unschedulable: rarely(rng),
        allocatable: [("cpu", rng.i64(1..6)), ("memory", rng.i64(2..9) << 30), ("pods", rng.i64(2..8))]
            .map(|(name, n)| (name, Quantity::from_units(n)))
            .into_iter()
            .collect(),
        images: rarely(rng).then(|| ("app:1".into(), 900 << 20)).into_iter().collect::<Vec<_>>().into(),
        name,
        ..Node::default()
    }
}

fn selector(rng: &mut Rng) -> Selector {
    let operator = pick(rng, &[Operator::In, Operator::In, Operator::NotIn]);
    [Requirement { key: "app".into(), operator, values: vec![app(rng), app(rng)] }].into_iter().collect()
}

fn app(rng: &mut Rng) -> Sym {
    pick(rng, &["web", "db", "cache", "api"]).into()
}

fn placement(rng: &mut Rng) -> Placement {
    use TermKind::*;
    let mut placement = Placement::default();
    if rarely(rng) {
        placement.node_selector = [(keys::ZONE, pick(rng, &["a", "b"]))].into_iter().collect();
    }
    if rarely(rng) {
        let operator = pick(rng, &[Operator::In, Operator::NotIn, Operator::Gt]);
        let expressions = vec![Requirement { key: "rack".into(), operator, values: vec!["1".into()] }];
        placement.required_nodes = Some(vec![NodeTerm { expressions, fields: Vec::new() }]);
    }
    for (key, value) in [(keys::ZONE, "a"), ("rack", "1")].into_iter().filter(|_| rng.bool()).collect::<Vec<_>>() {
        let term = NodeTerm { expressions: vec![Requirement::equals(key, value)], fields: Vec::new() };
        placement.preferred_nodes.push((rng.i32(1..100), term));
    }
    for kind in
        [RequiredAffinity, RequiredAffinity, RequiredAntiAffinity, PreferredAffinity(7), PreferredAntiAffinity(30)]
    {
        if rng.u8(..9) == 0 {
            let namespaces = if rarely(rng) { vec!["shop".into(), "data".into()] } else { Vec::new() };
            placement
                .pod_terms
                .push(PodTerm { namespaces, ..PodTerm::new(kind, pick(rng, &KEYS), selector(rng)) }.into());
        }
    }
    for key in KEYS {
        if rng.u8(..4) == 0 {
            let rule = Spread::new(key, rng.i32(1..3), rng.bool(), Some(selector(rng)));
            placement.spread.push(Spread {
                min_domains: pick(rng, &[1, 1, 4]),
                honors_node_affinity: rng.bool(),
                honors_taints: rng.bool(),
                ..rule
            });
        }
    }
    placement
}

/// A pod's namespace follows from its name, so that the name alone tells pods apart.
fn pod(rng: &mut Rng, number: u8) -> Pod {
    let container = Container {
        image: "app:1".into(),
        // Few sizes, so that the scheduler meets each again after the nodes have changed.
        requests: [
            ("cpu", Quantity::from_milli(pick(rng, &[130, 700, 1450]))),
            ("memory", Quantity::from_units(rng.i64(1..3) << 29)),
        ]
        .into_iter()
        .collect(),
        ports: rarely(rng).then(|| Port { host_port: 80, ..Port::default() }).into_iter().collect(),
        ..Container::default()
    };
    let spec = PodSpec {
        containers: vec![container].into(),
        placement: placement(rng).into(),
        tolerations: rarely(rng)
            .then(|| Toleration::of_key("spot", Effect::NoSchedule))
            .into_iter()
            .collect::<Vec<_>>()
            .into(),
        priority: Some(rng.i32(0..3)),
        ..PodSpec::default()
    };
    Pod {
        key: Key::new(if number.is_multiple_of(4) { "data" } else { "shop" }, format!("p{number}")),
        labels: [("app", app(rng))].into_iter().collect(),
        spec: spec.into(),
        ..Pod::default()
    }
}

fn edit_both(rng: &mut Rng, cluster: &mut Cluster, plain: &mut Plain) {
    let number = rng.u8(..60);
    match rng.u8(..12) {
        0..3 => {
            let node = node(rng);
            cluster.put(node.clone());
            plain.nodes.insert(node.name.clone(), node);
        }
        3 => {
            let name = node_name(rng);
            cluster.remove(Kind::Node, &Key::new("", name.clone()));
            plain.nodes.remove(&name);
        }
        4..6 => {
            let key = pod(rng, number).key;
            cluster.remove(Kind::Pod, &key);
            plain.pods.remove(&key.name);
        }
        _ => {
            let phase = if rarely(rng) { Phase::Succeeded } else { Phase::Running };
            let pod = Pod { node: Some(node_name(rng)), phase, deleted: rarely(rng).then_some(1), ..pod(rng, number) };
            cluster.put(pod.clone());
            plain.pods.insert(pod.key.name.clone(), pod);
        }
    }
}

/// Adds or moves replicas of a workload that soon has hundreds, and is then counted by sets of nodes.
fn crowd(rng: &mut Rng, cluster: &mut Cluster, plain: &mut Plain) {
    for node in plain.nodes.values_mut() {
        node.allocatable.set("pods", Quantity::from_units(110));
        cluster.put(node.clone());
    }
    for _ in 0..150 {
        let (key, labels) = (Key::new("shop", format!("r{}", rng.u16(..320))), [("app", "web")].into_iter().collect());
        let pod = Pod { key, labels, node: Some(node_name(rng)), deleted: rarely(rng).then_some(1), ..Pod::default() };
        cluster.put(pod.clone());
        plain.pods.insert(pod.key.name.clone(), pod);
    }
}

/// Each feasible node by name, with its score.
fn ranking(cluster: &Cluster, pod: &Pod) -> Vec<(Sym, Option<i64>)> {
    let scheduler = Scheduler::default();
    let attempt = scheduler.attempt(cluster, pod);
    let feasible = attempt.feasible();
    for node in cluster.nodes.ids() {
        assert_eq!(feasible.contains(node), attempt.obstacles(node).is_empty(), "the bulk and the single test differ");
    }
    let scores = attempt.scores(&feasible);
    cluster.nodes.sorted(&feasible).map(|node| (cluster.nodes.name(node).clone(), scores.total(node))).collect()
}

/// Every so many edits: the cluster, its plain twin, and a pod to place.
fn cases(mut test: impl FnMut(&Cluster, &Plain, &Pod, u64)) {
    for seed in 0..29 {
        let (mut rng, mut cluster, mut plain) = (Rng::with_seed(seed), Cluster::default(), Plain::default());
        // Unused slots put the nodes on either side of the end of a word of a set, and of a block of stamps.
        for number in 0..55 {
            let unused = cluster.put_node(Node { name: format!("gone{number}").into(), ..Node::default() });
            cluster.remove_node(unused);
        }
        for _ in 0..24 {
            // Edits to a fork must leave no trace, in the cluster or in what the scheduler remembers.
            let (mut fork, mut forked) = (cluster.clone(), plain.clone());
            for _ in 0..10 {
                edit_both(&mut rng, &mut fork, &mut forked);
                edit_both(&mut rng, &mut cluster, &mut plain);
            }
            if seed >= 25 {
                crowd(&mut rng, &mut cluster, &mut plain);
            }
            let pod = pod(&mut rng, 101);
            test(&fork, &forked, &pod, seed);
            test(&cluster, &plain, &pod, seed);
        }
    }
}

#[test]
fn filters_agree_with_plain_lists_and_scores_with_a_fresh_build() {
    let mut sizes = [0; 2];
    cases(|cluster, plain, pod, seed| {
        let ranked = ranking(cluster, pod);
        assert_eq!(ranked.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>(), plain.feasible(pod), "seed {seed}");
        let nodes = plain.nodes.values().cloned().map(Object::from);
        let fresh: Cluster = nodes.chain(plain.pods.values().cloned().map(Object::from)).collect();
        assert_eq!(ranked, ranking(&fresh, pod), "seed {seed}");
        sizes[usize::from(ranked.len() > 1)] += 1;
    });
    assert!(sizes.iter().all(|cases| *cases > 100), "too one-sided: {sizes:?}");
}

#[test]
fn scores_and_the_best_nodes_agree_with_plain_arithmetic() {
    let (scheduler, mut varied) = (Scheduler::new(Config::default(), "1.34.3".parse().unwrap()), BTreeMap::new());
    cases(|cluster, plain, pod, seed| {
        let attempt = scheduler.attempt(cluster, pod);
        let feasible = attempt.feasible();
        let (scores, ids) = (attempt.scores(&feasible), Vec::from_iter(feasible.iter()));
        let nodes: Vec<&Node> = ids.iter().map(|id| &plain.nodes[cluster.nodes.name(*id)]).collect();
        let mut totals = vec![0; ids.len()];
        for (plugin, expected) in plain.scores(pod, &nodes) {
            let (_, weight) = scheduler.config.fallback.scores.iter().find(|(other, _)| *other == plugin).unwrap();
            for (i, id) in ids.iter().enumerate() {
                let found = scores.by_plugin(*id).find(|(other, _)| *other == plugin).map_or(0, |(_, score)| score);
                assert_eq!(found, weight * expected[i], "seed {seed}, {plugin:?}");
                totals[i] += found;
            }
            *varied.entry(plugin).or_insert(0) += usize::from(expected.iter().any(|score| *score != expected[0]));
        }
        let best = ids.iter().zip(&totals).filter(|(_, total)| Some(*total) == totals.iter().max()).map(|(id, _)| *id);
        assert_eq!(attempt.best(), best.collect::<Vec<_>>(), "seed {seed}");
    });
    assert!(varied.values().all(|cases| *cases > 20), "too one-sided: {varied:?}");
}

#[test]
fn a_message_counts_what_each_node_says_by_itself() {
    let entries = |reasons: Vec<String>| {
        let mut counts = BTreeMap::new();
        reasons.into_iter().for_each(|reason| *counts.entry(reason).or_insert(0) += 1);
        let mut entries: Vec<_> = counts.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
        entries.sort();
        entries.join(", ")
    };
    let mut messages = 0;
    // The first names taints.
    for scheduler in ["1.33.0", "1.34.3"].map(|version| Scheduler::new(Config::default(), version.parse().unwrap())) {
        cases(|cluster, _, pod, seed| {
            let mut pod = pod.clone();
            edit(&mut pod.spec, |spec| {
                spec.priority = Some(0);
                spec.overhead.set("cpu", Quantity::from_units(3));
            });
            let attempt = scheduler.attempt(cluster, &pod);
            if !attempt.feasible().is_empty() || cluster.nodes.is_empty() {
                return;
            }
            let obstacles: Vec<_> = cluster.nodes.ids().map(|node| attempt.first_obstacles(node)).collect();
            let filters = obstacles.iter().flatten().map(|obstacle| attempt.wording(&obstacle.reason).into_owned());
            let victims = obstacles.iter().map(|on_node| {
                match on_node.iter().all(|obstacle| obstacle.reason.is_resolvable(&scheduler.behaviour)) {
                    true => "No preemption victims found for incoming pod".to_owned(),
                    false => "Preemption is not helpful for scheduling".to_owned(),
                }
            });
            let none = format!("0/{} nodes are available:", cluster.nodes.len());
            let start = format!("{none} {}.", entries(filters.collect()));
            let message = attempt.message(&attempt.preempt(&recorded_allowance));
            assert!(message.starts_with(&start), "seed {seed}: {message}");
            assert!(attempt.message(&Err(NoPreemption::NotRun)).starts_with(&start), "seed {seed}");
            assert!(message.ends_with(&format!("{none} {}.", entries(victims.collect()))), "seed {seed}: {message}");
            messages += 1;
        });
    }
    assert!(messages > 200, "only {messages} messages");
}

#[test]
fn nodes_that_are_listed_together_have_the_same_obstacles() {
    let (scheduler, mut shared) = (Scheduler::default(), 0);
    cases(|cluster, _, pod, seed| {
        let attempt = scheduler.attempt(cluster, pod);
        let without_amounts = |node: &NodeId| {
            let mut obstacles = attempt.obstacles(*node);
            for obstacle in &mut obstacles {
                if let Reason::Insufficient { available, allocatable, .. } = &mut obstacle.reason {
                    (*available, *allocatable) = (0, allocatable.signum());
                }
            }
            obstacles
        };
        let lists = attempt.nodes_by_obstacles();
        for nodes in &lists {
            let first = without_amounts(&nodes[0]);
            nodes.iter().for_each(|node| assert_eq!(without_amounts(node), first, "seed {seed}"));
            shared += usize::from(nodes.len() > 1 && !first.is_empty());
        }
        let mut listed = Vec::from_iter(lists.into_iter().flatten());
        listed.sort();
        assert_eq!(listed, cluster.nodes.all().to_vec(), "seed {seed}");
    });
    assert!(shared > 1000, "only {shared} lists");
}

#[test]
fn a_change_that_the_queueing_hints_pass_over_opens_no_node() {
    let mut config = Config::default();
    config.profiles[0].default_spread =
        Some(vec![Spread { honors_taints: true, ..Spread::new(keys::ZONE, 1, true, None) }]);
    let (scheduler, mut rng) = (Scheduler::new(config, "1.34.3".parse().unwrap()), Rng::with_seed(0));
    let (mut passed_over, mut helped) = (0, [0; 3]);
    cases(|cluster, _, waiting, seed| {
        let (Some(hints), mut cluster) = (scheduler.queueing_hints(waiting), cluster.clone()) else { return };
        // A default constraint counts the pods of the pod's Services.
        let selector = Some(Selector::of_labels(&waiting.labels));
        cluster.put(Service { key: waiting.key.clone(), selector, ..Service::default() });
        let open = scheduler.attempt(&cluster, waiting).feasible();
        let heeds = |other: &Pod| other.namespace() == waiting.namespace() && hints.heeds(&other.labels);
        let mut check = |sort: usize, is_heeded: bool, change: &dyn Fn(&mut Cluster)| {
            let mut fork = cluster.clone();
            change(&mut fork);
            let helps = !scheduler.attempt(&fork, waiting).feasible().is_within(&open);
            assert!(is_heeded || !helps, "seed {seed}, change {sort}");
            (passed_over, helped[sort]) = (passed_over + usize::from(!is_heeded), helped[sort] + usize::from(helps));
        };
        for (id, other) in cluster.pods.iter().take(4) {
            check(0, heeds(other), &|fork| fork.edit_pod(id, |it| it.deleted = Some(1)));
        }
        for node in cluster.nodes.ids().take(4) {
            let new = Pod { node: Some(cluster.nodes.name(node).clone()), ..pod(&mut rng, 102) };
            check(1, heeds(&new), &|fork| _ = fork.put_pod(new.clone()));
            check(2, hints.heeds_taints, &|fork| fork.edit_node(node, Node::cordon));
        }
    });
    assert!(passed_over > 1000 && helped.iter().all(|cases| *cases > 5), "too one-sided: {passed_over}, {helped:?}");
}

#[test]
fn the_pod_fits_once_its_victims_have_gone() {
    let (scheduler, mut preemptions) = (Scheduler::default(), 0);
    cases(|cluster, plain, pod, seed| {
        let mut pod = pod.clone();
        edit(&mut pod.spec, |spec| spec.overhead.set("cpu", Quantity::from_units(3)));
        let pod = &pod;
        let attempt = scheduler.attempt(cluster, pod);
        let Some(Ok(preemption)) = attempt.feasible().is_empty().then(|| attempt.preempt(&recorded_allowance)) else {
            return;
        };
        let victims = || preemption.victims.iter().map(|victim| &cluster.pods[*victim]);
        assert!(victims().all(|victim| victim.priority() < pod.priority()), "seed {seed}");
        // Upstream takes a terminating pod off a spread count that it was never in, and so can be wrong.
        if cluster.pods.on_node(preemption.node).iter().all(|member| !member.terminating) {
            let mut after = plain.clone();
            victims().for_each(|victim| drop(after.pods.remove(&victim.key.name)));
            assert!(after.feasible(pod).contains(cluster.nodes.name(preemption.node)), "seed {seed}");
            preemptions += 1;
        }
    });
    assert!(preemptions > 10, "only {preemptions} preemptions");
}

#[test]
fn skipping_hopeless_nodes_misses_no_preemption() {
    let (scheduler, mut possible) = (Scheduler::default(), 0);
    cases(|cluster, plain, pod, seed| {
        let mut pod = pod.clone();
        edit(&mut pod.spec, |spec| spec.priority = Some(2));
        // Cordoning all nodes but one leaves preemption no other to fall back on.
        for node in cluster.nodes.ids().take(6) {
            let (mut alone, name) = (cluster.clone(), cluster.nodes.name(node));
            for other in cluster.nodes.ids().filter(|other| *other != node) {
                alone.edit_node(other, |other| other.unschedulable = true);
            }
            let attempt = scheduler.attempt(&alone, &pod);
            let is_plain = attempt.obstacles(node).iter().all(|it| it.reason.is_resolvable(&scheduler.behaviour))
                && cluster.pods.on_node(node).iter().all(|member| !member.terminating);
            if attempt.fits(node) || !is_plain {
                continue;
            }
            let mut emptied = plain.clone();
            emptied.pods.retain(|_, other| other.node.as_ref() != Some(name) || other.priority() >= pod.priority());
            let choice = attempt.preempt_quietly(&recorded_allowance).ok();
            assert_eq!(choice.is_some(), emptied.feasible(&pod).contains(name), "seed {seed}");
            assert_eq!(choice, attempt.preempt(&recorded_allowance).ok(), "seed {seed}");
            possible += usize::from(choice.is_some());
        }
    });
    assert!(possible > 30, "only {possible} preemptions");
}

#[test]
fn a_profile_with_no_filter_lists_no_nodes_of_an_empty_cluster() {
    let mut scheduler = Scheduler::default();
    scheduler.config.profiles[0].filters.clear();
    assert!(scheduler.attempt(&Cluster::default(), &Pod::default()).nodes_by_obstacles().is_empty());
}
