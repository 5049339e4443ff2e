//! The file of findings that a repository had when it took up `check`.

use std::fs;
use std::path::Path;

use whatif_api::questions::check::{Check, KnownFinding};
use whatif_load::text;

use crate::commands::prelude::*;
use crate::settings::refuse_newer;

fn failure(path: &Path, problem: impl std::fmt::Display, advice: &str) -> Failure {
    Failure::usage(format!("{}: {problem}. {advice}", path.display()))
}

pub fn read(path: &Path) -> Result<Vec<KnownFinding>, Failure> {
    let text = text::read(path).map_err(|error| failure(path, error, "--write-baseline makes a baseline."))?;
    refuse_newer(serde_json::from_str::<serde_json::Value>(&text).ok().and_then(|file| file["version"].as_i64()))
        .map_err(|problem| Failure::usage(format!("{}: {problem}", path.display())))?;
    serde_json::from_str(&text)
        .map_err(|error| failure(path, error, "It is not a baseline: name another file, or remove it."))
}

/// One finding on each line, in order, so that changes to the file are easy to review and to merge.
pub fn write(path: &Path, report: &Check) -> Result<Vec<KnownFinding>, Failure> {
    if fs::metadata(path).is_ok_and(|file| file.len() > 0) {
        // Only a baseline is ever overwritten.
        read(path)?;
    }
    let known = report.findings.iter().map(KnownFinding::from).sorted().collect_vec();
    let lines = known.iter().map(|finding| format!("\n  {}", serde_json::json!(finding))).join(",");
    fs::write(path, format!("[{lines}\n]\n")).map_err(|error| failure(path, error, "The baseline was not written."))?;
    Ok(known)
}
