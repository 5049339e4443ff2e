//! A ReadWriteOnce volume detaches before its pod starts elsewhere.

use whatif_model::{Workload, WorkloadKind};
use whatif_sim::NotStarting;
use whatif_sim::report::{PodProblem, Report};
use whatif_testkit::sketch::cpu;

use super::*;
use crate::changes::{drain, health, owner, result, world};

/// One replica on `n1`, whose surge pod only fits on `n2`.
fn wiki() -> Sketch {
    zoned(&["a", "a"]).deployment("wiki", &["n1"], merge(cpu("5"), &mounts("pages"))).bound("pages", json!({}))
}

fn roll_out(sketch: &Sketch) -> Report {
    let mut world = world(sketch);
    let live = Workload::clone(world.cluster().workloads.get(&owner(WorkloadKind::Deployment, "wiki")).unwrap());
    world.update_workload(Workload { revision: Some("v2".into()), ..live });
    world.settle().unwrap();
    Report::of(&world)
}

fn held(report: &Report) -> Option<(&str, &str)> {
    report.pods.iter().find_map(|result| match result.problem.as_deref() {
        Some(PodProblem::NotStarting(NotStarting::VolumeHeld { message, .. })) => {
            Some((result.to.as_deref()?, message.as_str()))
        }
        _ => None,
    })
}

#[test]
fn a_surge_pod_on_another_node_is_scheduled_and_never_starts() {
    let message = "Multi-Attach error for volume \"pv-pages\" Volume is already used by pod(s) wiki-v1-0";
    assert_eq!(held(&roll_out(&wiki())), Some(("n2", message)));
}

#[test]
fn each_way_out_of_the_deadlock_works() {
    let edit_volume = |spec: Value| wiki().edit("PersistentVolume", "", json!({"spec": spec}));
    for (way, sketch) in [
        ("Recreate", wiki().edit("Deployment", "wiki", json!({"spec": {"strategy": {"type": "Recreate"}}}))),
        ("ReadWriteMany", edit_volume(json!({"accessModes": ["ReadWriteMany"]}))),
        ("not attachable", edit_volume(json!({"csi": null, "nfs": {"server": "nas", "path": "/"}}))),
        ("attachRequired", wiki().storage("CSIDriver", DRIVER, json!({"spec": {"attachRequired": false}}))),
        ("the same node", wiki().edit("Node", "n1", json!({"status": {"allocatable": {"cpu": 64}}}))),
    ] {
        let report = roll_out(&sketch);
        assert_eq!((held(&report), health(&report, "wiki").ready), (None, 1), "{way}");
        assert!(report.pods.iter().any(|result| result.ready_at.is_some()), "{way}");
    }
}

#[test]
fn a_drain_waits_for_the_old_pod_to_stop_and_the_volume_to_move() {
    let slow = json!({"containers": [{"name": "main", "lifecycle": {"preStop": {"sleep": {"seconds": 20}}}}]});
    let sketch = wiki().edit("Pod", "wiki", json!({"spec": slow}));
    let ready_at = |sketch: &Sketch| result(&drain(sketch), "wiki-v1-0").ready_at.unwrap();
    let shared = sketch.clone().edit("PersistentVolume", "", json!({"spec": {"accessModes": ["ReadWriteMany"]}}));
    assert!(ready_at(&sketch) > ready_at(&shared) + 20, "{} against {}", ready_at(&sketch), ready_at(&shared));
}

#[test]
fn a_pod_that_stays_keeps_the_volume_for_ever() {
    let sketch =
        wiki().daemon_set("backup", &["n1"], merge(mounts("pages"), &json!({"nodeSelector": {keys::HOSTNAME: "n1"}})));
    let report = drain(&sketch);
    assert!(!report.is_ok() && held(&report).is_some_and(|(_, message)| message.ends_with("backup-0")));
}

#[test]
fn an_attachment_goes_with_the_last_pod_that_needs_it() {
    let attachment =
        json!({"spec": {"attacher": DRIVER, "nodeName": "n1", "source": {"persistentVolumeName": "pv-pages"}}});
    let mut world =
        world(&wiki().pod("reader", "reader", "n1", mounts("pages")).storage("VolumeAttachment", "a", attachment));
    let left = ["reader", "wiki-v1-0"].map(|name| {
        world.remove_pod(world.cluster().pods.id(&Key::new("shop", name)).unwrap());
        world.cluster().storage.attachments.len()
    });
    assert_eq!(left, [1, 0]);
}
