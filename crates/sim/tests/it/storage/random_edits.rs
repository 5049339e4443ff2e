//! The storage indexes and the plugins' fast paths, against a cluster built afresh and a look at each node.

use fastrand::Rng;
use whatif_model::{Kind, Object};

use super::*;

const NODES: usize = 4;

/// The same names each time, so that one cluster's objects replace another's.
fn random_cluster(dice: &mut Rng) -> Cluster {
    let zone = |dice: &mut Rng| ["a", "b", "c"][dice.usize(..3)];
    let size = |dice: &mut Rng| format!("{}Gi", dice.u8(1..5));
    let host = |dice: &mut Rng| format!("n{}", dice.usize(1..=NODES));
    let mut sketch = zoned(&[(); NODES].map(|()| zone(dice)))
        .class("local", "kubernetes.io/no-provisioner", WAITS, json!({}))
        .storage("CSIDriver", DRIVER, json!({"spec": {"storageCapacity": dice.bool()}}));
    for i in 0..8 {
        let class = ["disk", "local"][dice.usize(..2)];
        let reach = if dice.bool() { pinned(keys::ZONE, zone(dice)) } else { pinned(keys::HOSTNAME, &host(dice)) };
        let promised =
            (dice.u8(..6) == 0).then(|| json!({"namespace": "shop", "name": format!("new-{}", dice.u8(..8))}));
        let volume = json!({"storageClassName": class, "capacity": {"storage": size(dice)}, "claimRef": promised});
        let capacity = json!({"storageClassName": class, "capacity": size(dice), "nodeTopology": {"matchLabels": {keys::ZONE: zone(dice)}}});
        let attachment = json!({"attacher": DRIVER, "nodeName": host(dice), "source": {"persistentVolumeName": format!("pv-old-{i}")}});
        let limit = json!([{"name": DRIVER, "allocatable": {"count": dice.u8(1..8)}}]);
        let claims = (0..dice.usize(1..4)).map(|k| {
            let name = format!("{}-{}", if dice.u8(..4) == 0 { "old" } else { "new" }, (i + k) % 8);
            json!({"name": name, "persistentVolumeClaim": {"claimName": name}})
        });
        let volumes = json!({"volumes": claims.collect::<Vec<_>>()});
        sketch = sketch
            .volume(&format!("free-{i}"), merge(volume, &reach))
            .bound(&format!("old-{i}"), pinned(keys::ZONE, zone(dice)))
            .claim(&format!("new-{i}"), claim_spec(["disk", "local"][dice.usize(..2)], &size(dice)))
            .storage("CSIStorageCapacity", &format!("room-{i}"), capacity)
            .storage("VolumeAttachment", &format!("at-{i}"), json!({"spec": attachment}))
            .edit("CSINode", &host(dice), json!({"spec": {"drivers": limit}}))
            .pod(&format!("placed-{i}"), "placed", &host(dice), mounts(&format!("old-{}", dice.u8(..8))))
            .pod(&format!("probe-{i}"), "probe", "", volumes);
    }
    sketch.cluster()
}

/// For each waiting pod, each node's obstacles in words.
fn verdicts(cluster: &Cluster) -> Vec<Vec<String>> {
    let scheduler = Scheduler::default();
    let mut pods: Vec<_> = cluster.pods.unplaced().map(|(_, pod)| pod).collect();
    pods.sort_by_key(|pod| &pod.key);
    let verdict = |pod| {
        let attempt = scheduler.attempt(cluster, pod);
        assert_eq!(attempt.feasible(), cluster.nodes.ids().filter(|node| attempt.fits(*node)).collect());
        let words = |node| attempt.obstacles(node).iter().map(|it| attempt.detail(&it.reason, node)).collect();
        cluster.nodes.ids().map(words).collect()
    };
    pods.into_iter().map(|pod| verdict(pod)).collect()
}

#[test]
fn an_edited_cluster_answers_as_one_built_afresh_and_leaves_its_original_alone() {
    let (mut fitting, mut barred) = (0, 0);
    for seed in 0..20 {
        let mut dice = Rng::with_seed(seed);
        let (original, others) = (random_cluster(&mut dice), random_cluster(&mut dice).objects());
        let (before, mut edited) = (verdicts(&original), original.clone());
        for step in 0..60 {
            let object: &Object = &others[dice.usize(..others.len())];
            match object.identity() {
                (kind, key) if dice.u8(..4) == 0 && kind != Kind::StorageClass => edited.remove(kind, &key),
                _ => edited.put(object.clone()),
            }
            if step % 10 == 0 {
                let mut fresh: Cluster = edited.objects().into_iter().collect();
                fresh.provenance = edited.provenance.clone();
                assert_eq!(verdicts(&edited), verdicts(&fresh), "seed {seed}, step {step}");
            }
        }
        assert_eq!(verdicts(&original), before, "seed {seed}");
        before.iter().flatten().for_each(|words| *(if words.is_empty() { &mut fitting } else { &mut barred }) += 1);
    }
    assert!(fitting > 50 && barred > 50, "{fitting} fit and {barred} do not");
}
