//! Which plain files are judged together.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use whatif_load::kinds;
use whatif_load::tree::Node;
use whatif_model::Kind;

use super::input::Piece;

/// Plain files go together, as `kubectl apply` would take them, unless they are plainly separate deployments.
pub fn groups(pieces: Vec<Piece>) -> Vec<Vec<Piece>> {
    let are_all_charts = pieces.iter().all(|piece| chart(piece).is_some());
    let by_chart = split(pieces, |piece| chart(piece).filter(|_| are_all_charts).map(str::to_owned));
    let by_folder = by_chart.into_iter().flat_map(|group| {
        let is_divided = has_twins(&group);
        split(group, move |piece| is_divided.then(|| piece.name.rsplit_once('/').map(|(folder, _)| folder.to_owned())))
    });
    let by_file = by_folder.flat_map(|group| {
        let is_divided = has_twins(&group);
        split(group, move |piece| is_divided.then(|| piece.name.clone()))
    });
    by_file.collect()
}

fn split<K: Ord>(pieces: Vec<Piece>, key: impl Fn(&Piece) -> K) -> Vec<Vec<Piece>> {
    let mut groups: BTreeMap<K, Vec<Piece>> = BTreeMap::new();
    pieces.into_iter().for_each(|piece| groups.entry(key(&piece)).or_default().push(piece));
    groups.into_values().collect()
}

/// Whether two files define the same workload or budget.
fn has_twins(pieces: &[Piece]) -> bool {
    let mut files = HashMap::new();
    pieces.iter().flat_map(|piece| &piece.documents).any(|document| {
        let kind = kinds::of(document.api_version.as_deref(), &document.kind);
        let metadata = |field| document.root.get("metadata").and_then(|it| it.get(field)).and_then(Node::as_str);
        kind.is_some_and(|kind| kind == Kind::PodDisruptionBudget || kind.as_workload().is_some())
            && metadata("name").is_some()
            && **files.entry((kind, metadata("namespace"), metadata("name"))).or_insert(&document.file) != document.file
    })
}

/// The one file's name, or the folder that holds them all.
pub fn common_name(pieces: &[Piece]) -> String {
    let names = pieces.iter().map(|piece| piece.name.split('/').collect_vec());
    let shared = names.reduce(|shared, name| {
        shared.into_iter().zip(name).take_while(|(a, b)| a == b).map(|(part, _)| part).collect()
    });
    shared.map(|parts| parts.join("/")).filter(|name| !name.is_empty()).unwrap_or_else(|| ".".to_owned())
}

/// The chart that Helm's comments say it was rendered from.
fn chart(piece: &Piece) -> Option<&str> {
    piece.documents.iter().find_map(|document| document.source.as_deref()?.split('/').next())
}
