//! One change of a remedy, and how to ask again with it.

use serde_json::{Map, Value, json};
use whatif_model::{Key, Kind, Owner, Sym};

use crate::scenario::Scenario;
use crate::words;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Step {
    /// Remedies that are shown together differ in these.
    pub kind: &'static str,
    /// What it changes. A later step takes the place of an earlier one with the same slot.
    pub slot: String,
    pub text: String,
    pub side_effect: Option<String>,
    /// The workload whose pods it replaces or adds to.
    pub workload: Option<Owner>,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Nodes(Nodes),
    /// `document` is for `with`. `command` has kubectl's arguments, where it can make the change.
    Patch {
        document: Value,
        command: Option<Vec<String>>,
    },
    Fields {
        fields: Map<String, Value>,
        flags: Vec<String>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Nodes {
    /// As `addNodes` takes it, and for people.
    pub shape: String,
    pub title: String,
    pub zone: Option<Sym>,
    pub count: u32,
    pub hourly: Option<f64>,
}

impl Nodes {
    pub fn argument(&self) -> String {
        let (count, zone) = if self.shape.contains('=') { (",count=", ",zone=") } else { (":", ":") };
        let zone = self.zone.as_ref().map(|name| format!("{zone}{name}")).unwrap_or_default();
        format!("{}{count}{}{zone}", self.shape, self.count)
    }

    pub fn slot(&self) -> String {
        Self { count: 0, ..self.clone() }.argument()
    }

    pub fn step(self) -> Step {
        let zone = self.zone.as_ref().map(|zone| format!(" in {zone}")).unwrap_or_default();
        let text = format!("add {} × {}{zone}", words::thousands(self.count as usize), self.title);
        let cost =
            self.hourly.map(|price| format!("costs {} an hour", (price * f64::from(self.count) * 1e4).round() / 1e4));
        Step { side_effect: cost, ..Step::new("nodes", self.slot(), text, Action::Nodes(self)) }
    }
}

impl Step {
    pub fn new(kind: &'static str, slot: impl Into<String>, text: String, action: Action) -> Self {
        Self { kind, slot: slot.into(), text, side_effect: None, workload: None, action }
    }

    /// A strategic merge patch. `{"$patch": "delete"}` deletes the object.
    pub fn patch(kind: &'static str, target: (Kind, &Key), change: &str, body: Value) -> Self {
        let (object, key) = target;
        let mut document =
            json!({"apiVersion": object.api_version(), "kind": object.name(), "metadata": {"name": &*key.name}});
        let mut command = vec!["patch".to_owned(), object.name().to_lowercase(), key.name.to_string()];
        if object.is_namespaced() {
            document["metadata"]["namespace"] = key.namespace.as_str().into();
            command.extend(["-n".to_owned(), key.namespace.to_string()]);
        }
        match body.get("$patch") {
            Some(_) => command[0] = "delete".to_owned(),
            None => command.extend(["-p".to_owned(), body.to_string()]),
        }
        body.as_object().into_iter().flatten().for_each(|(field, value)| document[field] = value.clone());
        let noun = match object {
            Kind::PodDisruptionBudget => "budget",
            Kind::ResourceQuota => "quota",
            Kind::Node => "node",
            Kind::Pod => "pod",
            other => other.name(),
        };
        let name = format!("{noun} {}", key.to_string().trim_start_matches('/'));
        let action = Action::Patch { document, command: Some(command) };
        Self::new(kind, format!("{name} {kind}"), format!("{name}: {change}"), action)
    }

    pub fn fields(kind: &'static str, text: String, fields: Value, flags: &[&str]) -> Self {
        let fields = fields.as_object().cloned().unwrap_or_default();
        Self::new(
            kind,
            kind,
            text,
            Action::Fields { fields, flags: flags.iter().map(|&flag| flag.to_owned()).collect() },
        )
    }

    #[must_use]
    pub fn causing(self, side_effect: impl Into<String>) -> Self {
        Self { side_effect: Some(side_effect.into()), ..self }
    }

    /// For a change to make in a file.
    #[must_use]
    pub fn without_command(mut self) -> Self {
        if let Action::Patch { command, .. } = &mut self.action {
            *command = None;
        }
        self
    }
}

/// The steps of `plan`, and then `more`. Nodes of one sort add up.
pub(crate) fn extended<'a>(plan: &[Step], more: impl IntoIterator<Item = &'a Step>) -> Vec<Step> {
    let count = |step: &Step| if let Action::Nodes(nodes) = &step.action { nodes.count } else { 0 };
    let mut steps = plan.to_vec();
    for step in more {
        let earlier = plan.iter().find(|it| it.slot == step.slot).map_or(0, count);
        let step = match &step.action {
            Action::Nodes(nodes) => Nodes { count: nodes.count + earlier, ..nodes.clone() }.step(),
            _ => step.clone(),
        };
        match steps.iter_mut().find(|it| it.slot == step.slot) {
            Some(same) if count(same) > count(&step) => {}
            Some(same) => *same = Step { text: measured_from(&same.text, &step.text), ..step },
            None => steps.push(step),
        }
    }
    steps
}

/// A step that takes the place of an earlier one starts where that did: `4 → 3` and then `3 → 2` is `4 → 2`.
fn measured_from(earlier: &str, later: &str) -> String {
    fn origin(clause: &str) -> Option<(&str, &str)> {
        clause.split_once(" → ")?.0.rsplit_once(' ')
    }
    let rebased = |clause: &str| {
        let (subject, from) = origin(clause)?;
        let (_, first) = earlier.split(" and ").filter_map(origin).find(|(other, _)| *other == subject)?;
        Some(clause.replacen(&format!("{from} → "), &format!("{first} → "), 1))
    };
    let clauses = later.split(" and ").map(|clause| rebased(clause).unwrap_or_else(|| clause.to_owned()));
    clauses.collect::<Vec<_>>().join(" and ")
}

/// All the patches, a JSON document on each line.
pub(crate) fn patch_text(steps: &[Step]) -> Option<String> {
    let line = |step: &Step| {
        if let Action::Patch { document, .. } = &step.action { Some(format!("{document}\n")) } else { None }
    };
    Some(steps.iter().filter_map(line).collect::<String>()).filter(|text| !text.is_empty())
}

/// The scenario with these steps taken, and the fields of the question that they change.
pub(crate) fn taken(scenario: &Scenario, steps: &[Step]) -> (Scenario, Map<String, Value>) {
    let (mut scenario, mut changed) = (scenario.clone(), Map::new());
    for step in steps {
        match &step.action {
            Action::Nodes(nodes) => scenario.add_nodes.push(nodes.argument()),
            Action::Fields { fields, .. } => changed.extend(fields.clone()),
            Action::Patch { .. } => {}
        }
    }
    scenario.with.extend(patch_text(steps).map(Into::into));
    (scenario, changed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_change_to_one_amount_is_given_from_what_it_is_now() {
        let quota = |text: &str| Step::fields("quota", text.to_owned(), json!({}), &[]);
        let steps = extended(&[quota("quota q: pods 3 → 4")], [&quota("quota q: pods 4 → 6 and cpu 1 → 2")]);
        assert_eq!(steps.iter().map(|step| &step.text).collect::<Vec<_>>(), ["quota q: pods 3 → 6 and cpu 1 → 2"]);
    }
}
