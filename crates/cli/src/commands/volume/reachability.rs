//! What can reach what, for a person.

use whatif_api::questions::volume::{ConfinedVolume, Reachability, StorageDomain, StoragePool};
use whatif_model::resource::show_bytes;

use crate::commands::prelude::*;

pub fn describe(reachability: &Reachability, document: &mut Document) {
    let problems: Vec<_> = reachability.confined.iter().map(|it| problem(it, document)).collect();
    for label in ["Unusable", "Stranded", "At risk", "One node"] {
        document.rows(problems.iter().filter(|row| row.label == label).cloned(), "volume");
    }
    for topology in &reachability.topologies {
        let classes = Some(words::all_of(&topology.classes)).filter(|classes| !classes.is_empty());
        document.headline(
            Tone::Plain,
            format!("By {}{}", topology.key, classes.map(|it| format!(" ({it})")).unwrap_or_default()),
        );
        let has_owners = topology.domains.iter().any(|domain| !domain.owners.is_empty());
        let has_free = topology.domains.iter().any(|domain| domain.free_bytes.is_some());
        let is_shown = [true, true, true, has_free, has_owners, true];
        let row = |domain: &StorageDomain| {
            let or_none = |text: String| if text.is_empty() { "none".to_owned() } else { text };
            let cells = [
                domain.name.to_string(),
                thousands(domain.volumes),
                show_bytes(domain.volume_bytes),
                domain.free_bytes.map(show_bytes).unwrap_or_default(),
                or_none(document.names(&domain.owners)),
                or_none(document.names(&domain.nodes)),
            ];
            shown(cells, is_shown)
        };
        let rows: Vec<_> = topology.domains.iter().map(row).collect();
        document.table(&shown(["Domain", "Volumes", "Size", "Free", "Owners", "Nodes"], is_shown), rows);
        if !topology.unlabelled_nodes.is_empty() {
            let (nodes, names) =
                (count(topology.unlabelled_nodes.len(), "node"), document.names(&topology.unlabelled_nodes));
            document.row(Row::new(
                Tone::Caution,
                "No label",
                format!("{nodes} can use none of these volumes: {names}"),
            ));
        }
    }
    let row = |pool: &StoragePool| {
        let state = pool.fault.clone().unwrap_or_else(|| "takes new volumes".to_owned());
        let (free, domains) = (show_bytes(pool.free_bytes), document.names(&pool.reachable_from));
        vec![pool.owner.to_string(), pool.pool.to_string(), thousands(pool.volumes), free, domains, state]
    };
    let rows: Vec<_> = reachability.pools.iter().map(row).collect();
    document.table(&["Owner", "Pool", "Volumes", "Free", "Reachable from", "State"], rows);
}

fn shown<T, const N: usize>(cells: [T; N], is_shown: [bool; N]) -> Vec<T> {
    cells.into_iter().zip(is_shown).filter_map(|(cell, is_shown)| is_shown.then_some(cell)).collect()
}

fn problem(confined: &ConfinedVolume, document: &Document) -> Row {
    let (volume, location) = (&confined.volume, &confined.volume.location);
    let row = match volume.nodes.as_slice() {
        [] => Row::new(Tone::Bad, "Unusable", format!("is {location}, and no node can use it")),
        _ if !confined.stranded_pods.is_empty() => {
            let pods = document.names(&confined.stranded_pods);
            Row::new(Tone::Bad, "Stranded", format!("is {location}, where {pods} cannot run"))
        }
        [only] if *location == format!("on {only}") => Row::new(Tone::Caution, "One node", format!("is {location}")),
        [only] => Row::new(Tone::Caution, "One node", format!("is {location}, where only {only} can use it")),
        _ => Row::new(Tone::Caution, "At risk", format!("is {location}, and nothing fails over")),
    };
    row.about(&confined.claim).details(&volume.owner_fault)
}
