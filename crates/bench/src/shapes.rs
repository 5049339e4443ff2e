//! Awkward variants of a cluster, each of which defeats one kind of shortcut.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};
use whatif_model::resource::CPU;
use whatif_model::{Cluster, Object, Owner, PodSpec, PodTerm, Quantity, Selector, TermKind, WorkloadKind, edit, keys};

const GIANT_REPLICAS: usize = 20_000;

pub fn reshape(cluster: Cluster, shape: &str) -> Result<Cluster, String> {
    let objects = match shape {
        // The second is asked about without `--assume-complete`.
        "plain" | "partial" => return Ok(cluster),
        "distinct" => distinct(&cluster),
        "repelling" => repelling(&cluster),
        "giant" => giant(&cluster)?,
        "full" => full(&cluster),
        "karpenter" => karpenter(&cluster),
        other => {
            return Err(format!(
                "no shape {other:?}: choose plain, partial, distinct, repelling, giant, full or karpenter"
            ));
        }
    };
    let mut reshaped: Cluster = objects.into_iter().collect();
    reshaped.provenance = cluster.provenance;
    Ok(reshaped)
}

/// Every pod has labels and a spec of its own.
fn distinct(cluster: &Cluster) -> Vec<Object> {
    let mut objects = cluster.objects();
    for (i, object) in objects.iter_mut().enumerate() {
        if let Object::Pod(pod) = object {
            let pod = Arc::make_mut(pod);
            pod.labels = pod.labels.with("instance", pod.key.name.clone());
            edit(&mut pod.spec, |spec| {
                spec.edit_containers(|all| all[0].limits.set("ephemeral-storage", Quantity::from_units(i as i64)));
            });
        }
    }
    objects
}

/// Every workload keeps its pods on different hosts.
fn repelling(cluster: &Cluster) -> Vec<Object> {
    let repel = |spec: &mut PodSpec, app: &whatif_model::Sym| {
        let own = Selector::of_labels(&[("app", app.clone())].into_iter().collect());
        let term = PodTerm::new(TermKind::RequiredAntiAffinity, keys::HOSTNAME, own);
        spec.edit_placement(|placement| placement.pod_terms = vec![term.into()]);
    };
    let mut objects = cluster.objects();
    for object in &mut objects {
        let (labels, spec) = match object {
            Object::Pod(pod) => (pod.labels.clone(), &mut Arc::make_mut(pod).spec),
            Object::Workload(workload) => {
                (workload.template.labels.clone(), &mut Arc::make_mut(workload).template.spec)
            }
            _ => continue,
        };
        labels.value("app").inspect(|app| edit(spec, |spec| repel(spec, app)));
    }
    objects
}

/// One Deployment with a spread constraint takes over 20,000 pods from others in the same pool.
fn giant(cluster: &Cluster) -> Result<Vec<Object>, String> {
    let is_suitable = |pod: &whatif_model::Pod| {
        let placement = &pod.spec.placement;
        pod.is_owned_by(&WorkloadKind::ReplicaSet) && !placement.spread.is_empty() && placement.pod_terms.is_empty()
    };
    let pods = cluster.pods.iter().map(|(_, pod)| pod).filter(|pod| is_suitable(pod));
    let smallest = pods.min_by_key(|pod| pod.demand(whatif_model::Counting::PLACED));
    let model = smallest.ok_or("no Deployment has a spread constraint")?.clone();

    let mut fork = cluster.clone();
    let mut taken = 0;
    for set in cluster.workloads.sorted().into_iter().filter(|set| set.key.kind == WorkloadKind::ReplicaSet) {
        let in_pool = set.template.spec.placement.node_selector == model.spec.placement.node_selector;
        if taken < GIANT_REPLICAS && in_pool && model.owner.as_ref() != Some(&set.key) {
            for (id, pod) in cluster.pods.resolve(cluster.pods.owned_by(&set.key)) {
                fork.remove_pod(id);
                let key = model.key.sibling(format!("giant-{taken}"));
                fork.put(whatif_model::Pod { key, node: pod.node.clone(), ..(*model).clone() });
                taken += 1;
            }
            match_replicas(&mut fork, &set.key);
        }
    }
    model.owner.iter().for_each(|set| match_replicas(&mut fork, set));
    Ok(fork.objects())
}

/// Makes a ReplicaSet and its Deployment want the pods that they have.
fn match_replicas(cluster: &mut Cluster, set: &Owner) {
    let replicas = Some(cluster.pods.owned_by(set).len() as u32);
    for key in [set.clone(), cluster.workloads.top(set)] {
        if let Some(workload) = cluster.workloads.get(&key) {
            cluster.put(whatif_model::Workload { replicas, ..(**workload).clone() });
        }
    }
}

/// Each node's CPU is 98% requested.
fn full(cluster: &Cluster) -> Vec<Object> {
    let mut fork = cluster.clone();
    for node in cluster.nodes.ids() {
        let allocatable = Quantity::from_milli(cluster.usage.requested(CPU)[node.index()] * 100 / 98);
        fork.edit_node(node, |node| node.allocatable.set(CPU, allocatable));
    }
    fork.objects()
}

/// Karpenter has made every node, from a NodePool for each pool that allows any machine of its category.
fn karpenter(cluster: &Cluster) -> Vec<Object> {
    let (mut fork, mut pools) = (cluster.clone(), BTreeMap::new());
    for (id, node) in cluster.nodes.iter() {
        let Some((pool, machine)) = node.labels.value("pool").zip(node.instance_type()) else { continue };
        pools.entry(pool).or_insert_with(|| node_pool(pool, &machine[..1], &node.taints));
        let marks = [("nodepool", pool.as_str()), ("capacity-type", "on-demand"), ("initialized", "true")];
        let marks = marks.map(|(key, value)| (format!("karpenter.sh/{key}"), value)).into_iter().collect();
        fork.edit_node(id, |node| node.labels = node.labels.merged(&marks));
    }
    let zones = cluster.nodes.topology(&keys::ZONE.into());
    let subnets = Vec::from_iter((0..zones.domain_slots()).map(|zone| json!({"zone": zones.value(zone).as_str()})));
    let class = json!({
        "apiVersion": "karpenter.k8s.aws/v1", "kind": "EC2NodeClass", "metadata": {"name": "default"},
        "spec": {"amiSelectorTerms": [{"alias": "al2023@latest"}]}, "status": {"subnets": subnets},
    });
    let items = Vec::from_iter(pools.into_values().chain([class]));
    let own = whatif_load::fixture(&json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string());
    [fork.objects(), own.objects()].concat()
}

fn node_pool(name: &str, category: &str, taints: &[whatif_model::Taint]) -> Value {
    let one_of = |key: &str, value: &str| json!({"key": key, "operator": "In", "values": [value]});
    let taints =
        taints.iter().map(|it| json!({"key": it.key.as_str(), "value": it.value.as_str(), "effect": "NoSchedule"}));
    let spec = json!({
        "nodeClassRef": {"group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": "default"},
        "requirements": [
            one_of("karpenter.k8s.aws/instance-category", category),
            one_of("karpenter.sh/capacity-type", "on-demand"),
            one_of("kubernetes.io/arch", "amd64"),
        ],
        "taints": Vec::from_iter(taints),
    });
    let template = json!({"metadata": {"labels": {"pool": name}}, "spec": spec});
    json!({"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": name}, "spec": {"template": template}})
}
