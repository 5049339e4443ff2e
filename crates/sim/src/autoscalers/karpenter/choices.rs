//! The values that are still open for each label of a node that is yet to be launched, its type's labels aside.

use whatif_model::{Operator, Requirement, Sym, keys};

use crate::growth::Obstacle;

#[derive(Clone, Debug, Default)]
pub(super) struct Choices(Vec<(Sym, Values)>);

#[derive(Clone, Debug)]
enum Values {
    OneOf(Vec<Sym>),
    /// Any that meets all of these.
    Open(Vec<Requirement>),
}

impl Choices {
    /// Lets the key take any value, until it is narrowed.
    pub fn declare(&mut self, key: &Sym) {
        if self.0.iter().all(|(own, _)| own != key) {
            self.0.push((key.clone(), Values::Open(Vec::new())));
        }
    }

    pub fn offer(&mut self, key: impl Into<Sym>, values: Vec<Sym>) {
        let key = key.into();
        self.0.retain(|(own, _)| *own != key);
        self.0.push((key, Values::OneOf(values)));
    }

    pub fn narrow(&mut self, requirement: &Requirement) -> Result<(), Obstacle> {
        let unmet = || Obstacle::Requirement(requirement.clone());
        let Some((_, values)) = self.0.iter_mut().find(|(key, _)| *key == requirement.key) else {
            return match requirement.accepts(None) {
                true => Ok(()),
                false if requirement.key == keys::HOSTNAME => Err(unmet()),
                false => Err(Obstacle::UnknownLabel(requirement.key.clone())),
            };
        };
        match (&mut *values, requirement.operator) {
            (Values::OneOf(values), _) => values.retain(|value| requirement.accepts(Some(value))),
            (Values::Open(_), Operator::DoesNotExist) => return Err(unmet()),
            (Values::Open(rules), Operator::In) => {
                let allowed = requirement.values.iter().filter(|value| rules.iter().all(|it| it.accepts(Some(value))));
                *values = Values::OneOf(allowed.cloned().collect());
            }
            (Values::Open(rules), _) if rules.contains(requirement) => {}
            (Values::Open(rules), _) => rules.push(requirement.clone()),
        }
        if matches!(values, Values::OneOf(left) if left.is_empty()) { Err(unmet()) } else { Ok(()) }
    }

    pub fn values(&self, key: &str) -> &[Sym] {
        match self.0.iter().find(|(own, _)| own == key) {
            Some((_, Values::OneOf(values))) => values,
            _ => &[],
        }
    }

    /// One value for each key that needs one.
    pub fn labels(&self) -> impl Iterator<Item = (Sym, Sym)> {
        self.0.iter().filter_map(|(key, values)| {
            let value = match values {
                Values::OneOf(values) => values.first()?.clone(),
                Values::Open(rules) => {
                    let bounds = rules.iter().filter_map(|it| it.values.first()?.parse::<i64>().ok());
                    let near = bounds.flat_map(|bound| [bound.saturating_add(1), bound.saturating_sub(1)]).chain([0]);
                    let mut near = near.map(|number| Sym::from(number.to_string()));
                    near.find(|value| rules.iter().all(|it| it.accepts(Some(value))))?
                }
            };
            Some((key.clone(), value))
        })
    }
}
