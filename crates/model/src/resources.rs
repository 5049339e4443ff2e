//! Resource names, and lists of quantities by name.

use crate::{Quantity, Sym};

pub mod resource {
    //! Resource names, and amounts in the scheduler's units: millicores for CPU, whole units for the rest.

    use crate::Quantity;

    pub const CPU: &str = "cpu";
    pub const MEMORY: &str = "memory";
    pub const EPHEMERAL_STORAGE: &str = "ephemeral-storage";
    pub const PODS: &str = "pods";

    /// Far above any real amount, and low enough that the score formulas cannot overflow.
    const MAX_AMOUNT: i64 = 1 << 53;
    /// Where the sum of a node's requests stops: above any amount, and low enough that such sums can be added.
    pub const MAX_TOTAL: i64 = 1 << 61;

    pub fn amount(name: &str, quantity: Quantity) -> i64 {
        (if name == CPU { quantity.milli() } else { quantity.units() }).clamp(0, MAX_AMOUNT)
    }

    pub fn quantity(name: &str, amount: i64) -> Quantity {
        if name == CPU { Quantity::from_milli(amount) } else { Quantity::from_units(amount) }
    }

    pub fn is_hugepages(name: &str) -> bool {
        name.starts_with("hugepages-")
    }

    /// A vendor's resource, such as `nvidia.com/gpu`.
    pub fn is_extended(name: &str) -> bool {
        name.contains('/') && !name.contains("kubernetes.io/") && !name.starts_with("requests.")
    }

    /// Whether the scheduler tracks this name beside CPU, memory, ephemeral storage and pods.
    pub fn is_scalar(name: &str) -> bool {
        is_extended(name)
            || is_hugepages(name)
            || name.contains("kubernetes.io/")
            || name.starts_with("attachable-volumes-")
    }

    pub fn is_gpu(name: &str) -> bool {
        is_extended(name) && (name.ends_with("/gpu") || name.starts_with("gpu.") || name.contains("/mig-"))
    }

    /// An amount for people: `1200m`, `3.5Gi`, `2`. Bytes are rounded to three significant digits or more.
    pub fn show(name: &str, amount: i64) -> String {
        if name == CPU {
            format!("{amount}m")
        } else if name == MEMORY || name.ends_with("storage") || is_hugepages(name) {
            show_bytes(amount)
        } else {
            amount.to_string()
        }
    }

    pub fn show_bytes(bytes: i64) -> String {
        let steps = (bytes.unsigned_abs().max(1).ilog2() / 10) as usize;
        let value = format!("{:.2}", bytes as f64 / (1_u64 << (10 * steps)) as f64);
        format!(
            "{}{}",
            value.trim_end_matches('0').trim_end_matches('.'),
            ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"][steps]
        )
    }
}

/// Quantities by resource name, sorted by name. An explicit zero differs from an absent name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Resources(Vec<(Sym, Quantity)>);

impl Resources {
    #[inline]
    pub fn get(&self, name: &str) -> Option<Quantity> {
        self.0.iter().find(|(n, _)| n == name).map(|(_, quantity)| *quantity)
    }

    /// The amount in the scheduler's units; 0 when absent.
    pub fn amount(&self, name: &str) -> i64 {
        self.get(name).map_or(0, |quantity| resource::amount(name, quantity))
    }

    pub fn set(&mut self, name: impl Into<Sym>, quantity: Quantity) {
        let name = name.into();
        match self.0.binary_search_by(|(n, _)| n.cmp(&name)) {
            Ok(i) => self.0[i].1 = quantity,
            Err(i) => self.0.insert(i, (name, quantity)),
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(n, _)| n != name);
    }

    /// Takes from `defaults` each name that is absent here.
    pub fn fill_from(&mut self, defaults: &Self) {
        for (name, quantity) in defaults.iter() {
            if self.get(name).is_none() {
                self.set(name.clone(), quantity);
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Sym, Quantity)> + Clone {
        self.0.iter().map(|(name, quantity)| (name, *quantity))
    }

    pub fn names(&self) -> impl Iterator<Item = &Sym> + Clone {
        self.0.iter().map(|(name, _)| name)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<N: Into<Sym>> FromIterator<(N, Quantity)> for Resources {
    fn from_iter<I: IntoIterator<Item = (N, Quantity)>>(pairs: I) -> Self {
        let mut resources = Self::default();
        pairs.into_iter().for_each(|(name, quantity)| resources.set(name, quantity));
        resources.0.shrink_to_fit();
        resources
    }
}
