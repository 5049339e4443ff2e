//! The API server's validation of budgets, update strategies and spread constraints. A test of `check` compares it with
//! the real one's.

use whatif_model::{ControllerSpec, IntOrPercent, PodDisruptionBudget, Strategy, Workload};

use crate::tree::{Node, Value, field, integer};

const MAX_NAME_LENGTH: usize = 63;
const MAX_PREFIX_LENGTH: usize = 253;
const POLICY: &str = "spec.unhealthyPodEvictionPolicy";
const OPERATORS: [&str; 4] = ["In", "NotIn", "Exists", "DoesNotExist"];

#[derive(Clone, Debug)]
pub struct FieldError {
    /// A path, from the constraint or from the top of the object.
    pub field: &'static str,
    pub problem: String,
    pub fix: &'static str,
}

fn error(field: &'static str, problem: impl Into<String>, fix: &'static str) -> FieldError {
    FieldError { field, problem: problem.into(), fix }
}

pub fn of_budget(root: &Node, budget: &PodDisruptionBudget) -> Vec<FieldError> {
    let mut errors = Vec::new();
    if budget.min_available.is_some() && budget.max_unavailable.is_some() {
        let fix =
            "Keep one of them. In a chart, set the other value to null: a default is not replaced by its sibling.";
        errors.push(error("spec.maxUnavailable", "minAvailable and maxUnavailable are both set", fix));
    }
    for (path, int_or_percent) in
        [("spec.minAvailable", budget.min_available), ("spec.maxUnavailable", budget.max_unavailable)]
    {
        if let Some(IntOrPercent::Percent(percent @ 101..)) = int_or_percent {
            errors.push(error(path, format!("{percent}% is more than 100%"), "Use a percentage from 0 to 100."));
        }
    }
    if field(root, POLICY).is_some_and(|policy| policy.as_str() == Some("")) {
        errors.push(error(
            POLICY,
            "unhealthyPodEvictionPolicy is empty",
            "Use IfHealthyBudget or AlwaysAllow, or remove it.",
        ));
    }
    errors.extend(field(root, "spec.selector").and_then(|selector| of_selector("spec.selector", selector)));
    errors
}

/// `root` is the workload's manifest, which may state less than `workload` has.
pub fn of_strategy(root: &Node, workload: &Workload) -> Option<FieldError> {
    let (path, strategy) = match workload.controller {
        ControllerSpec::Deployment { strategy, .. } => ("spec.strategy", Some(strategy)),
        ControllerSpec::DaemonSet { strategy } => ("spec.updateStrategy", Some(strategy)),
        ControllerSpec::StatefulSet(_) => ("spec.updateStrategy", None),
        _ => return None,
    };
    let is_daemon = matches!(workload.controller, ControllerSpec::DaemonSet { .. });
    let stated = |name| field(field(root, path)?, name);
    if let Some(kind @ ("Recreate" | "OnDelete")) = stated("type").and_then(Node::as_str)
        && stated("rollingUpdate").is_some()
        && !is_daemon
    {
        let fix = "Remove rollingUpdate. In a chart, set it to null: a default is not removed by changing the type.";
        return Some(error(path, format!("rollingUpdate may not be set when the type is {kind}"), fix));
    }
    let Some(Strategy::Rolling { max_surge, max_unavailable }) = strategy else { return None };
    let is_zero = |int_or_percent| matches!(int_or_percent, IntOrPercent::Count(0) | IntOrPercent::Percent(0));
    match (is_zero(max_surge), is_zero(max_unavailable), max_unavailable) {
        (true, true, _) => Some(error(path, "maxUnavailable may not be 0 when maxSurge is 0", "Set one of them to 1.")),
        (false, false, _) if is_daemon => {
            let problem = "a DaemonSet's maxUnavailable, which is 1 by default, must be 0 when it has a maxSurge";
            Some(error(path, problem, "Set maxUnavailable to 0, or remove maxSurge."))
        }
        (_, _, IntOrPercent::Percent(percent @ 101..)) => {
            Some(error(path, format!("maxUnavailable {percent}% is more than 100%"), "Use a percentage from 0 to 100."))
        }
        _ => None,
    }
}

pub fn of_spread(spread: &Node) -> Vec<FieldError> {
    let mut errors = Vec::new();
    let text = |name| field(spread, name).and_then(Node::as_str).unwrap_or_default();
    let is_count = |node: &Node| integer(node).is_some_and(|number| (1..=i64::from(i32::MAX)).contains(&number));
    let is = |name| field(spread, name).map_or("is missing".to_owned(), |node| format!("is {}", show(node)));
    if !field(spread, "maxSkew").is_some_and(is_count) {
        errors.push(error(
            "maxSkew",
            format!("maxSkew {}", is("maxSkew")),
            "Set maxSkew to a whole number, 1 or more.",
        ));
    }
    if text("topologyKey").is_empty() {
        let fix = "Set topologyKey to a node label, such as topology.kubernetes.io/zone.";
        errors.push(error("topologyKey", format!("topologyKey {}", is("topologyKey")), fix));
    }
    if !["DoNotSchedule", "ScheduleAnyway"].contains(&text("whenUnsatisfiable")) {
        let fix = "Set whenUnsatisfiable to DoNotSchedule or ScheduleAnyway: it has no default.";
        errors.push(error("whenUnsatisfiable", format!("whenUnsatisfiable {}", is("whenUnsatisfiable")), fix));
    }
    match field(spread, "minDomains") {
        Some(domains) if !is_count(domains) => {
            let fix = "Set minDomains to a whole number, 1 or more, or remove it.";
            errors.push(error("minDomains", format!("minDomains {}", is("minDomains")), fix));
        }
        Some(_) if text("whenUnsatisfiable") == "ScheduleAnyway" => {
            let fix = "Remove minDomains, or use DoNotSchedule.";
            errors.push(error("minDomains", "minDomains is set with ScheduleAnyway", fix));
        }
        _ => {}
    }
    for policy in ["nodeAffinityPolicy", "nodeTaintsPolicy"] {
        if field(spread, policy).is_some() && !["Honor", "Ignore"].contains(&text(policy)) {
            errors.push(error(policy, format!("{policy} {}", is(policy)), "Use Honor or Ignore."));
        }
    }
    let selector = field(spread, "labelSelector");
    errors.extend(selector.and_then(|selector| of_selector("labelSelector", selector)));
    errors.extend(field(spread, "matchLabelKeys").and_then(|keys| of_label_keys(keys, selector)));
    errors
}

fn of_label_keys(keys: &Node, selector: Option<&Node>) -> Option<FieldError> {
    let found = |problem: String, fix| Some(error("matchLabelKeys", problem, fix));
    let is_key = |key: &Node| key.as_str().is_some_and(is_label_key);
    if !matches!(&keys.value, Value::List(keys) if keys.iter().all(is_key)) {
        return found(format!("matchLabelKeys is {}", show(keys)), "Make it a list of label keys.");
    }
    let Some(selector) = selector else {
        keys.items().first()?;
        return found(
            "matchLabelKeys is set without a labelSelector".to_owned(),
            "Add a labelSelector for its own pods.",
        );
    };
    let labels = field(selector, "matchLabels").map_or(&[][..], Node::entries).iter().map(|entry| entry.key.as_str());
    let expressions = field(selector, "matchExpressions").map_or(&[][..], Node::items).iter();
    let mut used = labels.chain(expressions.filter_map(|expression| expression.get("key")?.as_str()));
    let twice = used.find(|key| keys.items().iter().any(|listed| listed.as_str() == Some(key)))?;
    found(format!("{twice} is in both matchLabelKeys and labelSelector"), "Keep it in only one of them.")
}

fn of_selector(path: &'static str, selector: &Node) -> Option<FieldError> {
    let bad_key = |key: &str| (!is_label_key(key)).then(|| format!("{key:?} is not a label key"));
    let bad_value = |value: &Node| match &value.value {
        Value::Null => None,
        Value::String(text) if text.is_empty() || is_name(text) => None,
        Value::String(_) => Some(format!("{} is not a label value", show(value))),
        _ => Some(format!("the label value {} is not in quotes", show(value))),
    };
    let bad_expression = |expression: &Node| {
        let text = |name| field(expression, name).and_then(Node::as_str).unwrap_or_default();
        let (operator, values) = (text("operator"), field(expression, "values").map_or(&[][..], Node::items));
        match OPERATORS.iter().position(|known| *known == operator) {
            None => Some(format!("the operator {operator:?} is not one of {}", OPERATORS.join(", "))),
            Some(0 | 1) if values.is_empty() => Some(format!("{operator} has no values")),
            Some(2 | 3) if !values.is_empty() => Some(format!("{operator} takes no values")),
            Some(_) => bad_key(text("key")).or_else(|| values.iter().find_map(bad_value)),
        }
    };
    let mut labels = field(selector, "matchLabels").map_or(&[][..], Node::entries).iter();
    let problem = (labels.find_map(|entry| bad_key(&entry.key).or_else(|| bad_value(&entry.value))))
        .or_else(|| field(selector, "matchExpressions")?.items().iter().find_map(bad_expression))?;
    let fix = "Correct the selector. A label value is text of at most 63 letters, digits, `-`, `_` and `.`.";
    Some(error(path, format!("in its selector, {problem}"), fix))
}

fn is_label_key(key: &str) -> bool {
    let is_dns_label = |part: &str| is_name_of(part, |c| c.is_ascii_lowercase() || c.is_ascii_digit(), "-");
    match key.split_once('/') {
        Some((prefix, name)) => {
            prefix.len() <= MAX_PREFIX_LENGTH && prefix.split('.').all(is_dns_label) && is_name(name)
        }
        None => is_name(key),
    }
}

fn is_name(text: &str) -> bool {
    text.len() <= MAX_NAME_LENGTH && is_name_of(text, |c| c.is_ascii_alphanumeric(), "-_.")
}

fn is_name_of(text: &str, is_plain: fn(char) -> bool, inside: &str) -> bool {
    text.starts_with(is_plain) && text.ends_with(is_plain) && text.chars().all(|c| is_plain(c) || inside.contains(c))
}

fn show(node: &Node) -> String {
    String::from_utf8_lossy(&node.to_json()).into_owned()
}
