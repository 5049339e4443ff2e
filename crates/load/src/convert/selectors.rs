//! Label selectors and node selector terms.

use whatif_model::{NodeTerm, Operator, Requirement, Selector};

use super::scalars::{Vocabulary, Word};
use super::wire::{Checked, Map, Text, require, syms, wire};

wire! {
    #[derive(Hash)]
    pub(crate) struct LabelSelector<'a> where check_selector {
        labels "matchLabels": Map<'a>,
        expressions "matchExpressions": Vec<Expression<'a>>,
    }

    #[derive(Hash)]
    pub(crate) struct Expression<'a> where check_expression {
        key: Text<'a>,
        operator: Word<Operator>,
        values: Vec<Text<'a>>,
    }

    #[derive(Hash)]
    pub(crate) struct NodeSelector<'a> {
        terms "nodeSelectorTerms": Vec<NodeSelectorTerm<'a>>,
    }

    #[derive(Hash)]
    pub(crate) struct NodeSelectorTerm<'a> {
        expressions "matchExpressions": Vec<Expression<'a>>,
        fields "matchFields": Vec<Expression<'a>>,
    }
}

impl Vocabulary for Operator {
    const WORDS: &[(&str, Self)] = &[
        ("In", Self::In),
        ("NotIn", Self::NotIn),
        ("Exists", Self::Exists),
        ("DoesNotExist", Self::DoesNotExist),
        ("Gt", Self::Gt),
        ("Lt", Self::Lt),
    ];
}

fn check_expression(expression: &Expression<'_>) -> Checked {
    require(!expression.key.is_empty(), "`key` is missing")?;
    require(expression.operator.0.is_some(), "`operator` is missing")
}

fn check_selector(selector: &LabelSelector<'_>) -> Checked {
    selector.expressions.iter().try_for_each(|Expression { operator, values, .. }| match operator.0 {
        Some(Operator::In | Operator::NotIn) => require(!values.is_empty(), "In and NotIn need `values`"),
        Some(Operator::Gt | Operator::Lt) => Err("Gt and Lt can only be used in node affinity"),
        _ => require(values.is_empty(), "Exists and DoesNotExist take no `values`"),
    })
}

pub(crate) fn requirements(expressions: &[Expression<'_>]) -> impl Iterator<Item = Requirement> {
    expressions.iter().filter_map(|Expression { key, operator, values }| {
        Some(Requirement { key: key.sym(), operator: operator.0?, values: syms(values) })
    })
}

impl LabelSelector<'_> {
    pub fn selector(&self) -> Selector {
        let labels = self.labels.0.iter().map(|(key, value)| Requirement::equals(&**key, &**value));
        labels.chain(requirements(&self.expressions)).collect()
    }
}

/// The selector of a Service or a ReplicationController, where an empty one is none.
pub(crate) fn plain_selector(labels: &Map<'_>) -> Option<Selector> {
    (!labels.is_empty()).then(|| Selector::of_labels(&labels.labels()))
}

impl NodeSelector<'_> {
    pub fn terms(&self) -> Vec<NodeTerm> {
        self.terms.iter().map(NodeSelectorTerm::term).collect()
    }
}

impl NodeSelectorTerm<'_> {
    pub fn term(&self) -> NodeTerm {
        NodeTerm {
            expressions: requirements(&self.expressions).collect(),
            fields: requirements(&self.fields).collect(),
        }
    }
}
