use serde_json::json;
use whatif_sim::Stall;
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
