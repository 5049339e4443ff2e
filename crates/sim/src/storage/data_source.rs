//! The external provisioner's checks on what a clone or a restore is filled from.

use whatif_model::{Cluster, DataSource, Key, Kind, PersistentVolumeClaim, Quantity, Sym, Warning};

use super::Failure;
use super::inventory::{self, Source};

/// `None` for an empty volume, and for a source that could not be checked.
pub(super) fn resolve<'a>(
    cluster: &'a Cluster,
    claim: &PersistentVolumeClaim,
    driver: &Sym,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Source<'a>>, Failure> {
    let key = |namespace: &Option<Sym>, name: &Sym| {
        Key::new(namespace.as_ref().unwrap_or(&claim.key.namespace).clone(), name.clone())
    };
    let found = match &claim.spec.source {
        None => return Ok(None),
        Some(DataSource::Claim { namespace, name }) => cloned(cluster, claim, driver, &key(namespace, name)),
        Some(DataSource::Snapshot { namespace, name }) => restored(cluster, claim, driver, &key(namespace, name)),
        Some(DataSource::Populator(kind)) => {
            warnings.push(Warning::PopulatorNotModelled { kind: kind.clone() });
            return Ok(None);
        }
    };
    match found {
        Ok(source) => Ok(Some(source)),
        Err(Fault::Unfit(why)) => Err(Failure::because(why)),
        Err(Fault::Absent(kind, name)) => match cluster.provenance.gap(kind) {
            Some(gap) => {
                warnings.push(gap);
                Ok(None)
            }
            None => Err(Failure::because(format!("its source, the {} {name}, does not exist", kind.name()))),
        },
    }
}

enum Fault {
    Absent(Kind, String),
    Unfit(String),
}

fn cloned<'a>(
    cluster: &'a Cluster,
    claim: &PersistentVolumeClaim,
    driver: &Sym,
    key: &Key,
) -> Result<Source<'a>, Fault> {
    let source =
        cluster.storage.claims.get(key).ok_or_else(|| Fault::Absent(Kind::PersistentVolumeClaim, key.to_string()))?;
    let unfit = |why: &str| Fault::Unfit(format!("its source, the claim {key}, {why}"));
    let name = source.bound_volume().filter(|_| !source.lost).ok_or_else(|| unfit("is not bound"))?;
    if source.deleting {
        return Err(unfit("is being deleted"));
    }
    if source.spec.raw_block != claim.spec.raw_block {
        return Err(unfit("has another volumeMode"));
    }
    fits(source.spec.size, claim).map_err(|why| unfit(&why))?;
    let volume =
        cluster.storage.volumes.get(name).ok_or_else(|| Fault::Absent(Kind::PersistentVolume, name.to_string()))?;
    if volume.driver() != Some(driver) {
        return Err(unfit(&format!("is not a volume of {driver}")));
    }
    Ok(Source::Volume(volume))
}

fn restored<'a>(
    cluster: &'a Cluster,
    claim: &PersistentVolumeClaim,
    driver: &Sym,
    key: &Key,
) -> Result<Source<'a>, Fault> {
    let Some(snapshot) = cluster.storage.snapshots.get(key) else {
        let own = inventory::of(driver).and_then(|inventory| inventory.snapshot_named(cluster, &key.name));
        return own.map(Source::Snapshot).ok_or_else(|| Fault::Absent(Kind::VolumeSnapshot, key.to_string()));
    };
    let unfit = |why: &str| Fault::Unfit(format!("its source, the snapshot {key}, {why}"));
    if snapshot.deleting {
        return Err(unfit("is being deleted"));
    }
    let name = snapshot.content.as_ref().filter(|_| snapshot.ready).ok_or_else(|| unfit("is not ready"))?;
    fits(snapshot.restore_size.unwrap_or_default(), claim).map_err(|why| unfit(&why))?;
    let content = cluster.storage.snapshot_contents.get(name);
    let content = content.ok_or_else(|| Fault::Absent(Kind::VolumeSnapshotContent, name.to_string()))?;
    if content.driver != *driver {
        return Err(unfit(&format!("was taken by {}, not by {driver}", content.driver)));
    }
    content.handle.as_ref().map(Source::Snapshot).ok_or_else(|| unfit("is not ready"))
}

fn fits(size: Quantity, claim: &PersistentVolumeClaim) -> Result<(), String> {
    let requested = claim.spec.size;
    if size > requested { Err(format!("needs {size}, more than the {requested} requested")) } else { Ok(()) }
}
