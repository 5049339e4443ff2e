//! Enough of a workload to tell what a manifest changes, without keeping the values, which may be secret.

use crate::Sym;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint {
    /// The fields under `spec`, each before those below it. One at its default is here only if somebody owns it.
    pub fields: Box<[FieldDigest]>,
    /// From `managedFields`. Empty where the dump hides those.
    pub managers: Box<[FieldManager]>,
    pub mark: Option<ReleaseMark>,
    /// A digest of a StatefulSet's `serviceName`, which cannot be changed.
    pub service: u32,
    /// It is from a snapshot that has only the template's values, with no depth or order.
    pub is_flat: bool,
}

/// It is packed, since a large cluster has millions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FieldDigest {
    pub path: u32,
    value: u32,
    pub depth: u8,
    flags: u8,
    /// [`Fingerprint::LAST_APPLIED`], and the [`Fingerprint::bit`] of each manager that owns it.
    pub owners: u16,
}

impl FieldDigest {
    const HAS_VALUE: u8 = 1;
    const IS_ITEM: u8 = 2;
    const IN_TEMPLATE: u8 = 4;

    /// With no value and no owner.
    pub fn new(path: u32, depth: u8, is_item: bool, in_template: bool) -> Self {
        let flags = u8::from(is_item) * Self::IS_ITEM + u8::from(in_template) * Self::IN_TEMPLATE;
        Self { path, depth, flags, ..Self::default() }
    }

    #[must_use]
    pub fn with_value(self, value: Option<u32>) -> Self {
        let flags = (self.flags & !Self::HAS_VALUE) + u8::from(value.is_some()) * Self::HAS_VALUE;
        Self { value: value.unwrap_or(0), flags, ..self }
    }

    #[must_use]
    pub fn owned_by(self, owners: u16) -> Self {
        Self { owners, ..self }
    }

    /// `None` for a map, a merged list or an item of one, and for a value that is the default.
    pub fn value(self) -> Option<u32> {
        (self.flags & Self::HAS_VALUE != 0).then_some(self.value)
    }

    /// It is an item of a merged list, so its place counts.
    pub fn is_item(self) -> bool {
        self.flags & Self::IS_ITEM != 0
    }

    pub fn in_template(self) -> bool {
        self.flags & Self::IN_TEMPLATE != 0
    }
}

/// One entry of `managedFields`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldManager {
    pub name: Sym,
    pub operation: Operation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Apply,
    Update,
    /// An update through the scale subresource.
    Scale,
}

/// What a workload's labels and annotations say of the tool that released it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReleaseMark {
    HelmRelease,
    /// It was rendered from a chart, which any tool may have applied.
    HelmChart,
    /// Argo CD, or a Kustomization of Flux.
    GitOps,
}

impl Fingerprint {
    /// Stands in a snapshot for the digest of a value that may be secret.
    pub const WITHHELD: u32 = 0;
    /// The owner of the fields in the last-applied annotation.
    pub const LAST_APPLIED: u16 = 1;

    /// The managers past the fifteenth share a bit.
    pub fn bit(manager: usize) -> u16 {
        1 << (manager + 1).min(15)
    }

    pub fn has_last_applied(&self) -> bool {
        self.fields.iter().any(|field| field.owners & Self::LAST_APPLIED != 0)
    }

    /// The field with this path, followed by those below it. Empty if there is none.
    pub fn subtree(&self, path: u32) -> &[FieldDigest] {
        let start = self.fields.iter().position(|field| field.path == path).unwrap_or(self.fields.len());
        subtrees(&self.fields[start..]).next().unwrap_or_default()
    }

    /// Whether a controller would take the two templates for one revision.
    pub fn has_template_of(&self, other: &Self) -> bool {
        let in_template = |it: &Self| values(it.fields.iter().filter(|field| field.in_template()));
        in_template(self) == in_template(other) && (self.is_flat || other.is_flat || self.order() == other.order())
    }

    /// Each item of the template's merged lists, after the path of its list.
    fn order(&self) -> Vec<(u32, u32)> {
        let (mut above, mut items) = (Vec::new(), Vec::new());
        for field in &self.fields {
            above.truncate(field.depth.into());
            items.extend(
                above.last().filter(|_| field.is_item() && field.in_template()).map(|list| (*list, field.path)),
            );
            above.push(field.path);
        }
        items.sort_by_key(|(list, _)| *list);
        items
    }
}

/// Each field at the depth of the first, with those below it.
pub fn subtrees(mut fields: &[FieldDigest]) -> impl Iterator<Item = &[FieldDigest]> {
    std::iter::from_fn(move || {
        let (first, rest) = fields.split_first()?;
        fields.split_off(..=rest.iter().take_while(|field| field.depth > first.depth).count())
    })
}

/// The paths and values that are not defaults, sorted.
pub fn values<'a>(fields: impl IntoIterator<Item = &'a FieldDigest>) -> Vec<(u32, u32)> {
    let mut values: Vec<_> = fields.into_iter().filter_map(|field| Some((field.path, field.value()?))).collect();
    values.sort_unstable();
    values.dedup();
    values
}
