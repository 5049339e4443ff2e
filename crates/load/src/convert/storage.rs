//! A pod's volumes, and claim templates.

use whatif_model::{self as model, PodVolume, VolumeSource};

use super::container::Requirements;
use super::wire::{Text, wire};

wire! {
    #[derive(Hash)]
    pub(crate) struct Volume<'a> {
        name: Text<'a>,
        claim "persistentVolumeClaim": Option<ClaimSource<'a>>,
        ephemeral: Option<Ephemeral<'a>>,
        empty_dir "emptyDir": Option<EmptyDir<'a>>,
        host_path "hostPath": Option<HostPath<'a>>,
    }

    #[derive(Hash)]
    pub(crate) struct ClaimSource<'a> {
        name "claimName": Text<'a>,
    }

    #[derive(Hash)]
    pub(crate) struct Ephemeral<'a> {
        template "volumeClaimTemplate": ClaimTemplate<'a>,
    }

    #[derive(Hash)]
    pub(crate) struct EmptyDir<'a> {
        medium: Text<'a>,
    }

    #[derive(Hash)]
    pub(crate) struct HostPath<'a> {
        path: Text<'a>,
    }

    #[derive(Hash)]
    pub(crate) struct ClaimTemplate<'a> {
        metadata: ClaimMetadata<'a>,
        spec: ClaimSpec<'a>,
    }

    #[derive(Hash)]
    pub(crate) struct ClaimMetadata<'a> {
        name: Text<'a>,
    }

    #[derive(Hash)]
    pub(crate) struct ClaimSpec<'a> {
        /// The empty class differs from an absent one, which is the default class.
        class "storageClassName": Option<Text<'a>>,
        resources: Requirements<'a>,
    }
}

impl Volume<'_> {
    /// Others are dropped before a spec is looked up, as a token volume's random name would make every replica differ.
    pub fn matters(&self) -> bool {
        self.claim.is_some() || self.ephemeral.is_some() || self.empty_dir.is_some() || self.host_path.is_some()
    }

    pub fn volume(&self) -> Option<PodVolume> {
        let source = match self {
            Self { claim: Some(claim), .. } => VolumeSource::Claim(claim.name.sym()),
            Self { ephemeral: Some(ephemeral), .. } => VolumeSource::Ephemeral(ephemeral.template.spec.spec().into()),
            Self { empty_dir: Some(folder), .. } => VolumeSource::EmptyDir {
                in_memory: folder.medium == "Memory" || folder.medium.starts_with("HugePages"),
            },
            Self { host_path: Some(_), .. } => VolumeSource::HostPath,
            _ => return None,
        };
        Some(PodVolume { name: self.name.sym(), source })
    }
}

impl ClaimTemplate<'_> {
    pub fn template(&self) -> model::ClaimTemplate {
        model::ClaimTemplate { name: self.metadata.name.sym(), spec: self.spec.spec() }
    }
}

impl ClaimSpec<'_> {
    fn spec(&self) -> model::ClaimSpec {
        model::ClaimSpec {
            class: self.class.as_ref().map(Text::sym),
            size: self.resources.requests.get("storage").copied().unwrap_or_default().0,
        }
    }
}
