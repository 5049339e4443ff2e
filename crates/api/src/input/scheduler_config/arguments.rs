//! Each plugin's `args`.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use whatif_load::convert::{self, Input, Invalid};
use whatif_model::{Kind, Object, Placement, Sym};
use whatif_scheduler::{FitStrategy, Profile};

use super::{Fault, typed};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Fit {
    ignored_resources: Vec<String>,
    ignored_resource_groups: Vec<String>,
    scoring_strategy: Option<Strategy>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Strategy {
    r#type: StrategyType,
    #[serde(default)]
    resources: Vec<Resource>,
    #[serde(default)]
    requested_to_capacity_ratio: Ratio,
}

#[derive(Deserialize)]
enum StrategyType {
    LeastAllocated,
    MostAllocated,
    RequestedToCapacityRatio,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Resource {
    name: String,
    #[serde(default)]
    weight: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Ratio {
    shape: Vec<ShapePoint>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ShapePoint {
    utilization: u32,
    score: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Balance {
    resources: Vec<Resource>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Spreading {
    default_constraints: Vec<Value>,
    defaulting_type: Defaulting,
}

#[derive(Default, Deserialize)]
enum Defaulting {
    #[default]
    System,
    List,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct PodAffinity {
    hard_pod_affinity_weight: Option<u16>,
    ignore_preferred_terms_of_existing_pods: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct NodeAffinity {
    added_affinity: AddedAffinity,
}

#[derive(Default, Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct AddedAffinity {
    required_during_scheduling_ignored_during_execution: Value,
    preferred_during_scheduling_ignored_during_execution: Value,
}

/// The arguments of other plugins do not change where a pod goes.
pub(super) fn apply(plugin: &str, mut args: Map<String, Value>, profile: &mut Profile) -> Result<(), Fault> {
    args.retain(|field, _| field != "apiVersion" && field != "kind");
    let args = Value::Object(args);
    match plugin {
        "NodeResourcesFit" => fit(typed(args)?, profile),
        "NodeResourcesBalancedAllocation" => balance(typed(args)?, profile),
        "PodTopologySpread" => spreading(typed(args)?, profile),
        "InterPodAffinity" => pod_affinity(typed(args)?, profile),
        "NodeAffinity" => node_affinity(typed(args)?, profile),
        _ => Ok(()),
    }
}

fn require(holds: bool, path: &str, why: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::new(path, why)) }
}

fn fit(args: Fit, profile: &mut Profile) -> Result<(), Fault> {
    let are_groups = args.ignored_resource_groups.iter().all(|group| !group.contains('/'));
    require(are_groups, "ignoredResourceGroups", "a group is the part of a resource's name before the slash")?;
    profile.ignored_resources = args.ignored_resources.into_iter().map(Sym::from).collect();
    profile.ignored_resource_groups = args.ignored_resource_groups.into_iter().map(Sym::from).collect();
    let Some(Strategy { r#type, resources, requested_to_capacity_ratio: Ratio { shape } }) = args.scoring_strategy
    else {
        return Ok(());
    };
    let are_in_range = resources.iter().all(|resource| resource.weight <= 100);
    require(are_in_range, "scoringStrategy.resources", "a weight must be from 1 to 100")?;
    if !resources.is_empty() {
        profile.fit_resources = resources.into_iter().map(|one| (one.name.into(), one.weight.max(1).into())).collect();
    }
    profile.fit_strategy = match r#type {
        StrategyType::LeastAllocated => FitStrategy::LeastAllocated,
        StrategyType::MostAllocated => FitStrategy::MostAllocated,
        StrategyType::RequestedToCapacityRatio => {
            let path = "scoringStrategy.requestedToCapacityRatio.shape";
            require(!shape.is_empty(), path, "it needs at least one point")?;
            require(shape.is_sorted_by(|a, b| a.utilization < b.utilization), path, "utilization must increase")?;
            require(shape.iter().all(|point| point.utilization <= 100), path, "utilization must be from 0 to 100")?;
            require(shape.iter().all(|point| point.score <= 10), path, "a score must be from 0 to 10")?;
            let points = shape.iter().map(|point| (point.utilization.into(), point.score.into()));
            FitStrategy::RequestedToCapacityRatio(points.collect())
        }
    };
    Ok(())
}

fn balance(Balance { resources }: Balance, profile: &mut Profile) -> Result<(), Fault> {
    require(resources.iter().all(|resource| resource.weight <= 1), "resources", "every weight must be 1")?;
    require(resources.iter().map(|resource| &resource.name).all_unique(), "resources", "a resource is listed twice")?;
    if !resources.is_empty() {
        profile.balanced_resources = resources.into_iter().map(|resource| resource.name.into()).collect();
    }
    Ok(())
}

fn spreading(args: Spreading, profile: &mut Profile) -> Result<(), Fault> {
    let path = "defaultConstraints";
    if let Defaulting::System = args.defaulting_type {
        return require(args.default_constraints.is_empty(), path, "they need `defaultingType: List`");
    }
    let spec = json!({ "topologySpreadConstraints": args.default_constraints });
    let spread = placement(spec, 2).map_err(|fault| fault.under(path))?.spread;
    let have_no_selector = spread.iter().all(|constraint| constraint.selector.is_none());
    require(have_no_selector, path, "leave out labelSelector: it is worked out for each pod")?;
    let are_distinct = spread.iter().map(|constraint| (&constraint.topology_key, constraint.required)).all_unique();
    require(are_distinct, path, "two have the same topologyKey and whenUnsatisfiable")?;
    profile.default_spread = Some(spread);
    Ok(())
}

fn pod_affinity(args: PodAffinity, profile: &mut Profile) -> Result<(), Fault> {
    let weight = args.hard_pod_affinity_weight.map_or(profile.hard_pod_affinity_weight, i32::from);
    require(weight <= 100, "hardPodAffinityWeight", "it must be from 0 to 100")?;
    profile.hard_pod_affinity_weight = weight;
    profile.ignores_preferred_terms_of_existing_pods = args.ignore_preferred_terms_of_existing_pods;
    Ok(())
}

fn node_affinity(args: NodeAffinity, profile: &mut Profile) -> Result<(), Fault> {
    let path = "addedAffinity";
    let spec = json!({ "affinity": { "nodeAffinity": args.added_affinity } });
    let Placement { required_nodes, preferred_nodes, .. } = placement(spec, 3).map_err(|fault| fault.under(path))?;
    let terms = required_nodes.iter().flatten().chain(preferred_nodes.iter().map(|(_, term)| term));
    if let Some(wrong) = terms.flat_map(|term| &term.expressions).find(|expression| !expression.is_well_formed()) {
        return Err(Fault::new(path, format!("the values for {} do not suit its operator", wrong.key)));
    }
    (profile.added_required_nodes, profile.added_preferred_nodes) = (required_nodes, preferred_nodes);
    Ok(())
}

/// Reads rules that have the form of a pod's own. `depth` is how many steps into a pod they begin.
fn placement(spec: Value, depth: usize) -> Result<Placement, Fault> {
    let pod = json!({ "metadata": { "name": "rules" }, "spec": spec }).to_string();
    match convert::object(Input::new(Kind::Pod, pod.as_bytes())) {
        Ok(Some(Object::Pod(pod))) => Ok(Placement::clone(&pod.spec.placement)),
        Ok(_) => Ok(Placement::default()),
        Err(Invalid { path, reason, .. }) => {
            Err(Fault::new(convert::show_path(path.get(depth..).unwrap_or_default()), reason))
        }
    }
}
