//! A quota's usage follows the pods through a simulation.

use fastrand::Rng;
use serde_json::json;
use whatif_model::{Cluster, Key, Phase, Pod, Quantity};
use whatif_sim::admission::{Cause, Quotas, check_quota};

use super::pod;

fn cluster(hard: &str, used: &str) -> Cluster {
    whatif_load::fixture(&format!(
        "{{apiVersion: v1, kind: ResourceQuota, metadata: {{name: budget, namespace: shop}},
          spec: {{hard: {hard}}}, status: {{hard: {hard}, used: {used}}}}}"
    ))
}

fn asking(name: &str, cpu: i64) -> Pod {
    pod(&json!({"metadata": {"name": name, "namespace": "shop"},
                "spec": {"containers": [{"name": "app", "resources": {"requests": {"cpu": cpu}}}]}}))
}

#[test]
fn a_terminating_pod_is_charged_until_it_is_gone_or_overdue() {
    let mut cluster = cluster("{cpu: 2}", "{cpu: 2}");
    let old = cluster.put_pod(asking("old", 2));
    let (mut quotas, new) = (Quotas::new(&cluster), asking("new", 1));
    cluster.edit_pod(old, |pod| pod.deleted = Some(130));
    assert_eq!(
        quotas.check(&cluster, &new, 160).unwrap_err().message,
        "pods \"new\" is forbidden: exceeded quota: budget, requested: cpu=1, used: cpu=2, limited: cpu=2"
    );
    assert_eq!(quotas.clone().check(&cluster, &new, 161), Ok(()));
    cluster.remove_pod(old);
    assert_eq!(quotas.check(&cluster, &new, 160), Ok(()));
}

#[test]
fn a_finished_pod_counts_only_as_an_object() {
    for (name, has_room) in [("pods", true), ("count/pods", false)] {
        let mut cluster = cluster(&format!("{{{name}: 1}}"), "{}");
        cluster.put_pod(Pod { phase: Phase::Succeeded, ..asking("done", 1) });
        assert_eq!(check_quota(&cluster, &asking("new", 1)).is_ok(), has_room, "{name}");
    }
}

#[test]
fn usage_is_the_pods_plus_what_the_status_counted_beyond_them() {
    let (hard, unseen) = (30, 7);
    let mut rng = Rng::with_seed(1);
    let mut cluster = cluster(&format!("{{requests.cpu: {hard}}}"), &format!("{{requests.cpu: {}}}", unseen + 3));
    let mut live = vec![(cluster.put_pod(asking("first", 3)), 3)];
    let (mut quotas, mut refused) = (Quotas::new(&cluster), 0);
    for i in 0..500 {
        let (cpu, used) = (rng.i64(1..5), unseen + live.iter().map(|(_, cpu)| cpu).sum::<i64>());
        let new = asking(&format!("pod-{i}"), cpu);
        match quotas.check(&cluster, &new, 0).map_err(|refusal| refusal.cause) {
            Ok(()) => {
                assert!(used + cpu <= hard);
                live.push((cluster.put_pod(new), cpu));
            }
            Err(Cause::QuotaExceeded { quota, excesses }) => {
                assert!(used + cpu > hard);
                assert_eq!((quota, excesses[0].used), (Key::new("shop", "budget"), Quantity::from_units(used)));
                refused += 1;
            }
            Err(other) => panic!("{other:?}"),
        }
        if rng.bool() && !live.is_empty() {
            cluster.remove_pod(live.swap_remove(rng.usize(..live.len())).0);
        }
    }
    assert!((50..450).contains(&refused), "{refused} were refused");
}
