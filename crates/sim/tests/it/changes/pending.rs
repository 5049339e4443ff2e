use serde_json::json;
use whatif_model::{Pod, Quantity};
use whatif_sim::Stall;
use whatif_sim::diagnosis::Diagnosis;
use whatif_sim::questions::pending::{PendingReport, pending};
use whatif_sim::report::Outcome::*;
use whatif_testkit::sketch::{Sketch, cpu};

use super::*;

fn ask(sketch: &Sketch) -> PendingReport {
    pending(&mut world(sketch), None).unwrap()
}

#[test]
fn waiting_pods_compete_for_the_same_room() {
    let answer = ask(&Sketch::with_nodes(&[4]).pod("big", "a", "", cpu("3")).pod("small", "b", "", cpu("2")));
    assert_eq!((answer.all_placed, outcomes(&answer.report)), (false, vec![Placed, Pending]));
    let fit_here: Vec<_> =
        answer.fit_here_only.iter().map(|(pod, notice)| (pod.name.as_str(), notice.message.as_str())).collect();
    assert_eq!(fit_here, [("big", "no room")]);
}

#[test]
fn gated_pods_are_listed_but_not_counted() {
    let answer = ask(&Sketch::with_nodes(&[4]).pod(
        "held",
        "a",
        "",
        json!({"schedulingGates": [{"name": "example.com/queue"}]}),
    ));
    assert_eq!((answer.all_placed, answer.waiting.len(), outcomes(&answer.report)), (true, 0, vec![Gated]));
}

#[test]
fn a_pod_with_a_node_shows_its_waiting_reason_and_events() {
    let status = json!({"phase": "Pending", "conditions": [], "containerStatuses": [
        {"name": "main", "state": {"waiting": {"reason": "ImagePullBackOff", "message": "no such tag"}}}]});
    let event = json!({"type": "Warning", "reason": "Failed", "message": "pull failed",
        "involvedObject": {"kind": "Pod", "namespace": "shop", "name": "web"}});
    let sketch =
        Sketch::with_nodes(&[4]).pod("web", "web", "n1", json!({})).edit("Pod", "web", json!({"status": status}));
    let answer = ask(&sketch.object("v1", "Event", "web.1", event));
    assert_eq!(answer.not_started[0].pod.waiting().unwrap().1.reason, "ImagePullBackOff");
    assert_eq!(answer.not_started[0].events[0].notice.message, "pull failed");
}

#[test]
fn a_workload_whose_pods_were_never_created_says_why() {
    let sketch = Sketch::with_nodes(&[4]).stateful_set("db", &[], json!({"priorityClassName": "gone"}));
    let answer = ask(&sketch.edit("StatefulSet", "db", json!({"spec": {"replicas": 2}})));
    let [missing] = &answer.never_created[..] else { panic!("{answer:?}") };
    assert!(
        missing.missing == 2
            && matches!(&missing.stall, Some(Stall::Refused(refusal)) if refusal.message.contains("gone"))
    );
}

#[test]
fn the_nearest_miss_is_the_same_when_most_nodes_get_no_look() {
    let mut nearest = std::collections::BTreeSet::new();
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut requests = |cpu: std::ops::Range<u32>| {
            let requests = json!({"cpu": format!("{}00m", rng.u32(cpu)), "memory": format!("{}Gi", rng.u32(5..12))});
            (
                json!({"containers": [{"name": "main", "image": "app:1", "resources": {"requests": requests}}]}),
                rng.bool(),
            )
        };
        let mut sketch = Sketch::with_nodes(&[4; 12]);
        for number in 1..=12 {
            let (spec, is_shunned) = requests(25..40);
            sketch =
                sketch.pod(&format!("p{number}"), if is_shunned { "web" } else { "db" }, &format!("n{number}"), spec);
        }
        let spec = whatif_testkit::sketch::merge(requests(16..30).0, &whatif_testkit::sketch::apart("web"));
        let world = world(&sketch.pod("new", "new", "", spec));
        let (_, pod) = world.cluster().pods.unplaced().next().unwrap();
        let attempt = world.scheduler().attempt(world.cluster(), pod);
        let miss = Diagnosis::of(&attempt).nearest_miss;
        assert_eq!(Diagnosis::of_nearest_miss(&attempt, &Default::default()).nearest_miss, miss, "seed {seed}");
        nearest.extend(miss.map(|it| it.node));
    }
    assert!(nearest.len() > 6, "too one-sided: {nearest:?}");
}

#[test]
fn a_diagnosis_by_sorts_of_node_is_that_of_each_node_by_itself() {
    let (scheduler, mut groups) = (Scheduler::default(), [0; 2]);
    for name in whatif_load::demo::NAMES {
        let cluster = whatif_load::demo::cluster(name, None).unwrap();
        for ((_, model), cores) in cluster.pods.iter().zip([0, 3, 7, 100].into_iter().cycle()) {
            let mut pod = Pod { key: model.key.sibling("new"), node: None, ..Pod::clone(model) };
            whatif_model::edit(&mut pod.spec, |spec| spec.overhead.set("cpu", Quantity::from_units(cores)));
            let attempt = scheduler.attempt(&cluster, &pod);
            let each = Diagnosis::of_nodes(&attempt, cluster.nodes.ids().map(|node| (node, attempt.obstacles(node))));
            assert_eq!(Diagnosis::of(&attempt), each, "{name}: {}", model.key);
            each.groups.iter().filter(|it| it.nodes.len() > 1).for_each(|it| groups[usize::from(it.is_uniform)] += 1);
        }
    }
    assert!(groups.iter().all(|cases| *cases > 50), "too one-sided: {groups:?}");
}
