use whatif_sim::questions::audit::{AuditReport, Event, Harm, audit};

use super::*;

fn audited(sketch: &Sketch, nodes_deleted: bool) -> AuditReport {
    let mut world = world(sketch);
    let nodes = all_nodes(&world);
    audit(&mut world, &nodes, &Event::ALL, nodes_deleted).unwrap()
}

fn worst(report: &AuditReport) -> Vec<(&str, Event, Harm)> {
    report.workloads.iter().map(|(workload, risks)| (workload.name.as_str(), risks[0].event, risks[0].harm)).collect()
}

#[test]
fn workloads_are_ranked_by_how_likely_and_how_bad() {
    let sketch = zoned("aab").deployment("admin", &["n1"], json!({})).deployment("web", &["n1", "n3"], json!({}));
    let sketch = sketch.deployment("zonal", &["n1", "n2"], json!({"nodeSelector": {keys::ZONE: "a"}}));
    let sketch = sketch.stateful_set("db", &["n2"], json!({})).deployment("guarded", &["n1", "n3"], json!({}));
    let report = audited(&sketch.budget("guarded", json!({"maxUnavailable": 0})), false);
    assert_eq!(
        worst(&report),
        [
            ("guarded", Event::Drain, Harm::BlocksDrain),
            ("db", Event::NodeLoss, Harm::Down),
            ("zonal", Event::ZoneLoss, Harm::Down),
            ("admin", Event::Drain, Harm::Interrupted),
        ]
    );
    let failed: Vec<Vec<&str>> =
        report.tallies.iter().map(|it| it.failed.iter().map(|name| name.as_str()).collect()).collect();
    assert_eq!(failed, [vec!["n1", "n3"], vec!["n2"], vec!["a"]]);
}

#[test]
fn a_loss_may_degrade_a_workload_but_not_end_it() {
    let report = audited(&zoned("ab").stateful_set("db", &["n1", "n2"], json!({})), false);
    assert_eq!((report.is_ok(), worst(&report)), (true, vec![("db", Event::NodeLoss, Harm::Degraded)]));
    let single = zoned("ab").stateful_set("db", &["n1"], json!({}));
    assert_eq!([false, true].map(|nodes_deleted| audited(&single, nodes_deleted).is_ok()), [false, true]);
}
