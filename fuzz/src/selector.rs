//! Label selectors, node selectors and affinity terms: valid, the same as in a manifest, and printed to read back.

use serde_json::{Value, json};
use whatif_api::syntax;
use whatif_model::{Kind, Object, Operator, Requirement, Selector};

use super::shared::{accepted, assert_valid_label, object};

pub fn check(text: &str) {
    let selector = accepted(syntax::label_selector(text));
    if let Some(labels) = accepted(syntax::node_selector(&[text.to_owned()])) {
        assert_eq!(selector, Some(Selector::of_labels(&labels)));
        assert!(Selector::of_labels(&labels).matches(&labels));
    }
    let term = accepted(syntax::affinity_term(text));
    assert_eq!(selector, term.as_ref().map(|term| term.expressions.iter().cloned().collect()));
    let Some((selector, term)) = selector.zip(term) else { return };
    assert_eq!(syntax::label_selector(&selector.to_string()).as_ref(), Ok(&selector));
    assert_eq!(syntax::affinity_term(&term.to_string()), Ok(term));

    let is_comparison = |it: &Requirement| matches!(it.operator, Operator::Gt | Operator::Lt);
    for requirement in selector.requirements() {
        assert!(requirement.is_well_formed(), "{requirement:?}");
        assert_valid_label(&requirement.key, "");
        // Even a bound must be a label's value, or the scheduler matches no node.
        requirement.values.iter().for_each(|value| assert_valid_label("a", value));
    }
    let in_a_budget: Selector = selector.requirements().iter().filter(|it| !is_comparison(it)).cloned().collect();
    let expressions: Vec<Value> = in_a_budget.requirements().iter().map(expression).collect();
    let Object::PodDisruptionBudget(budget) =
        object(Kind::PodDisruptionBudget, json!({"selector": {"matchExpressions": expressions}}))
    else {
        unreachable!()
    };
    assert_eq!(budget.selector, Some(in_a_budget));
}

fn expression(requirement: &Requirement) -> Value {
    let values: Vec<&str> = requirement.values.iter().map(|value| value.as_str()).collect();
    json!({"key": requirement.key.as_str(), "operator": format!("{:?}", requirement.operator), "values": values})
}
