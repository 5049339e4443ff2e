//! A pool's node class, whichever cloud's kind it is of.

use whatif_load::vendors::karpenter::{AKSNodeClass, EC2NodeClass, NodeClass, NodeClassSpec};
use whatif_model::{CustomResource, CustomResources, Kind, Sym};

use super::shape::AUTO_MODE;

pub(super) const AWS_GROUP: &str = "karpenter.k8s.aws";
pub(super) const AZURE_GROUP: &str = "karpenter.azure.com";

pub(crate) struct Class<'a> {
    pub kind: Kind,
    /// With its zones.
    pub found: Option<(&'a NodeClassSpec, &'a [Sym])>,
    /// There are classes of its kind, and it is not among them.
    pub is_missing: bool,
}

/// `None` for a kind that is not read.
pub(crate) fn class<'a>(objects: &'a CustomResources, (group, name): &(Sym, Sym)) -> Option<Class<'a>> {
    macro_rules! of {
        ($kind:ty) => {{
            let found = objects.get::<$kind>(name).map(|it| (&it.spec, &it.zones[..]));
            Some(Class { kind: <$kind>::KIND, found, is_missing: found.is_none() && objects.has::<$kind>() })
        }};
    }
    match group.as_str() {
        AWS_GROUP => of!(EC2NodeClass),
        AUTO_MODE => of!(NodeClass),
        AZURE_GROUP => of!(AKSNodeClass),
        _ => None,
    }
}
