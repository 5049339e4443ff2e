//! PersistentVolumeClaims, claim templates and volume snapshots.

use whatif_model::{
    self as model, AccessMode, AccessModes, DataSource, PersistentVolumeClaim, VolumeSnapshot, VolumeSnapshotContent,
};

use crate::convert::annotations::{BETA_CLASS, BIND_COMPLETED, SELECTED_NODE};
use crate::convert::container::Requirements;
use crate::convert::meta::Head;
use crate::convert::scalars::{Amount, Vocabulary, Word, words};
use crate::convert::selectors::LabelSelector;
use crate::convert::wire::{Text, wire};

wire! {
    pub(crate) struct ClaimBody<'a> {
        spec: ClaimSpec<'a>,
        status: Status<'a>,
    }

    pub(crate) struct Status<'a> {
        phase: Text<'a>,
    }

    #[derive(Hash)]
    pub(crate) struct ClaimTemplate<'a> {
        metadata: TemplateMetadata<'a>,
        spec: ClaimSpec<'a>,
    }

    #[derive(Hash)]
    pub(crate) struct TemplateMetadata<'a> {
        name: Text<'a>,
        annotations: TemplateAnnotations<'a>,
    }

    #[derive(Hash)]
    pub(crate) struct TemplateAnnotations<'a> {
        class "volume.beta.kubernetes.io/storage-class": Option<Text<'a>>,
    }

    #[derive(Hash)]
    pub(crate) struct ClaimSpec<'a> {
        /// The empty class differs from an absent one, which is the default class.
        class "storageClassName": Option<Text<'a>>,
        resources: Requirements<'a>,
        modes "accessModes": Vec<Word<AccessMode>>,
        volume_mode "volumeMode": Word<VolumeMode>,
        selector: Option<LabelSelector<'a>>,
        attributes_class "volumeAttributesClassName": Text<'a>,
        volume "volumeName": Text<'a>,
        source "dataSource": Option<Source<'a>>,
        source_ref "dataSourceRef": Option<Source<'a>>,
    }

    #[derive(Hash)]
    pub(crate) struct Source<'a> {
        kind: Text<'a>,
        namespace: Text<'a>,
        name: Text<'a>,
    }

    pub(crate) struct SnapshotBody<'a> {
        spec: SnapshotSpec<'a>,
        status: SnapshotStatus<'a>,
    }

    pub(crate) struct SnapshotSpec<'a> {
        source: SnapshotSource<'a>,
    }

    pub(crate) struct SnapshotSource<'a> {
        claim "persistentVolumeClaimName": Text<'a>,
    }

    pub(crate) struct SnapshotStatus<'a> {
        content "boundVolumeSnapshotContentName": Text<'a>,
        ready "readyToUse": bool,
        restore_size "restoreSize": Option<Amount>,
    }

    pub(crate) struct ContentBody<'a> {
        spec: ContentSpec<'a>,
        status: Handle<'a>,
    }

    pub(crate) struct ContentSpec<'a> {
        driver: Text<'a>,
        source: Handle<'a>,
    }

    pub(crate) struct Handle<'a> {
        handle "snapshotHandle": Text<'a>,
    }
}

words! {
    pub(crate) enum VolumeMode { Filesystem, Block }
}

impl Vocabulary for AccessMode {
    const WORDS: &[(&str, Self)] = &[
        ("ReadWriteOnce", Self::ReadWriteOnce),
        ("ReadOnlyMany", Self::ReadOnlyMany),
        ("ReadWriteMany", Self::ReadWriteMany),
        ("ReadWriteOncePod", Self::ReadWriteOncePod),
    ];
}

pub(super) fn access_modes(words: &[Word<AccessMode>]) -> AccessModes {
    words.iter().filter_map(|word| word.0).collect()
}

impl ClaimTemplate<'_> {
    pub fn template(&self) -> model::ClaimTemplate {
        let spec = self.spec.spec(self.metadata.annotations.class.as_ref());
        model::ClaimTemplate { name: self.metadata.name.sym(), spec }
    }
}

impl ClaimSpec<'_> {
    /// The old annotation for the class overrides the field.
    fn spec(&self, annotated_class: Option<&Text<'_>>) -> model::ClaimSpec {
        model::ClaimSpec {
            class: annotated_class.map(Text::sym).or_else(|| self.class.as_ref().map(Text::sym)),
            size: self.resources.requests.get("storage").copied().unwrap_or_default().0,
            modes: access_modes(&self.modes),
            raw_block: self.volume_mode.is(VolumeMode::Block),
            selector: self.selector.as_ref().map(LabelSelector::selector),
            attributes_class: self.attributes_class.optional_sym(),
            volume: self.volume.optional_sym(),
            source: self.source_ref.as_ref().or(self.source.as_ref()).map(Source::source),
        }
    }
}

impl Source<'_> {
    fn source(&self) -> DataSource {
        let (namespace, name) = (self.namespace.optional_sym(), self.name.sym());
        match &*self.kind {
            "PersistentVolumeClaim" => DataSource::Claim { namespace, name },
            "VolumeSnapshot" => DataSource::Snapshot { namespace, name },
            _ => DataSource::Populator(self.kind.sym()),
        }
    }
}

pub(crate) fn claim(head: &Head<'_>, body: ClaimBody<'_>) -> PersistentVolumeClaim {
    let (metadata, annotations) = (&head.metadata, &head.metadata.annotations.kept);
    let owner_pod = metadata.owners.iter().find(|owner| owner.controller && owner.kind == "Pod");
    PersistentVolumeClaim {
        key: head.key(),
        uid: metadata.uid.optional_sym(),
        spec: body.spec.spec(annotations.get(BETA_CLASS)),
        bind_completed: annotations.get(BIND_COMPLETED).is_some(),
        lost: body.status.phase == "Lost",
        deleting: metadata.deleted.0.is_some(),
        selected_node: annotations.get(SELECTED_NODE).map(Text::sym),
        owner_pod: owner_pod.map(|owner| owner.name.sym()),
        failure: None,
    }
}

pub(crate) fn snapshot(head: &Head<'_>, SnapshotBody { spec, status }: SnapshotBody<'_>) -> VolumeSnapshot {
    VolumeSnapshot {
        key: head.key(),
        claim: spec.source.claim.optional_sym(),
        content: status.content.optional_sym(),
        ready: status.ready,
        deleting: head.metadata.deleted.0.is_some(),
        restore_size: status.restore_size.map(|size| size.0),
    }
}

pub(crate) fn snapshot_content(
    head: &Head<'_>,
    ContentBody { spec, status }: ContentBody<'_>,
) -> VolumeSnapshotContent {
    let handle = status.handle.optional_sym().or_else(|| spec.source.handle.optional_sym());
    VolumeSnapshotContent { name: head.name(), driver: spec.driver.sym(), handle }
}
