//! The list of vendors. One that has kinds of its own has a module here, with their declarations, types and conversions.
//!
//! Listing and watching, the chart's ClusterRole, the snapshot's allow-list, the anonymizer, the table in a cluster and
//! the "not checked" warning all follow from a declaration.

pub mod karpenter;
pub mod zfs_csi;

use whatif_model::{CustomResource, Kind, Object};

use super::{Input, Invalid};

pub const ALL: &[Vendor] = &[
    karpenter::VENDOR,
    zfs_csi::VENDOR,
    Vendor::with_annotations(&[
        "cluster-autoscaler.kubernetes.io/safe-to-evict",
        "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes",
        "cluster-autoscaler.kubernetes.io/enable-ds-eviction",
        "cluster-autoscaler.kubernetes.io/scale-down-disabled",
    ]),
    Vendor::with_annotations(&["helm.sh/hook"]),
    Vendor::with_annotations(&["linkerd.io/inject"]),
    Vendor::with_annotations(&["openshift.io/node-selector"]),
    Vendor::with_annotations(&["sidecar.istio.io/inject"]),
];

/// The kinds whose objects are storage owners.
pub const STORAGE_OWNER_KINDS: &[Kind] = &[zfs_csi::StorageNode::KIND];

pub struct Vendor {
    pub kinds: &'static [CustomKind],
    /// The annotations that answers read, on objects of any kind.
    pub annotations: &'static [&'static str],
    /// What an anonymized snapshot must keep, in the sections of `snapshot/anonymize/public.txt`.
    pub public: &'static str,
}

pub struct CustomKind {
    pub kind: Kind,
    /// What a snapshot keeps beside the usual metadata, in the syntax of `snapshot/fields.txt`.
    pub(crate) fields: &'static str,
    pub(super) convert: fn(Input<'_>) -> Result<Option<Object>, Invalid>,
}

impl Vendor {
    const fn with_annotations(annotations: &'static [&'static str]) -> Self {
        Self { kinds: &[], annotations, public: "" }
    }
}

pub(crate) fn custom_kinds() -> impl Iterator<Item = &'static CustomKind> {
    ALL.iter().flat_map(|vendor| vendor.kinds)
}

/// Declares a module's `VENDOR`. A kind's type has the kind's name, and a field `name: Sym` if it is `cluster_scoped`
/// or `key: Key` if it is `namespaced`. `index` and `last_report` are optional: see [`CustomResource`].
macro_rules! vendor {
    (@key cluster_scoped $object:ident) => { $object.name };
    (@key namespaced $object:ident) => { $object.key };
    (
        $(kind $type:ident {
            resource: $scope:ident($api_version:expr, $plural:literal),
            convert: $convert:path,
            fields: $fields:literal,
            $(index: $index:ty,)?
            $(last_report: $last_report:ident,)?
        })*
        annotations: $annotations:expr,
        public: $public:literal,
    ) => {
        pub(super) const VENDOR: super::Vendor = super::Vendor {
            kinds: &[$(super::CustomKind { kind: $type::KIND, fields: $fields, convert: |input| input.convert($convert) },)*],
            annotations: &$annotations,
            public: $public,
        };

        $(impl CustomResource for $type {
            const KIND: whatif_model::Kind =
                whatif_model::Kind::Custom(&whatif_model::ApiResource::$scope($api_version, stringify!($type), $plural));
            #[allow(unused_parens)]
            type Index = ($($index)?);

            fn key(&self) -> whatif_model::Key {
                whatif_model::ObjectName::to_key(&vendor!(@key $scope self))
            }

            $(fn last_report(&self) -> Option<whatif_model::Timestamp> {
                self.$last_report
            })?
        })*
    };
}

use vendor;
