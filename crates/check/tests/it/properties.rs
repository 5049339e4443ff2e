use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use whatif_scheduler::Scheduler;
use whatif_testkit::sketch::Sketch;

use crate::judge::*;

fn config() -> ProptestConfig {
    ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn allows_zero_agrees_with_the_controller(replicas in 1..8usize, amount in 0..=100u32, form in 0..4usize) {
        let value = if form < 2 { json!(amount % 9) } else { json!(format!("{amount}%")) };
        let spec = json!({["minAvailable", "maxUnavailable"][form % 2]: value});
        let running = Sketch::with_nodes(&[4]).deployment("web", &vec!["n1"; replicas], json!({}));
        let cluster = whatif_load::fixture(&running.budget("web", spec.clone()).text());
        let world = whatif_sim::simulate(&cluster, Scheduler::default());
        let allowed = world.disruption_status(cluster.budgets.iter().next().unwrap()).allowed;
        let report = judge(&[web(replicas as u32), budget("web", spec)]);
        prop_assert_eq!(errors(&report) == ["budget-allows-zero"], allowed == 0);
    }

    #[test]
    fn the_order_of_objects_changes_no_verdict(order in Just((0..5).collect::<Vec<usize>>()).prop_shuffle()) {
        let objects = [
            workload("Deployment", "web", 4, spread("kubernetes.io/hostname", json!({}))),
            workload("StatefulSet", "db", 3, json!({})),
            autoscaler(2, 9),
            budget("web", json!({"minAvailable": 2})),
            budget("stray", json!({"minAvailable": 1, "selector": {"matchLabels": {"app": "db", "tier": "x"}}})),
        ];
        let verdicts = |objects: &[_]| {
            let findings = imagined(3, 1, 3).objects(objects).findings.into_iter();
            findings.map(|it| (it.rule, it.object, it.message)).collect::<std::collections::BTreeSet<_>>()
        };
        let shuffled: Vec<_> = order.iter().map(|index| objects[*index].clone()).collect();
        prop_assert_eq!(verdicts(&shuffled), verdicts(&objects));
    }
}
