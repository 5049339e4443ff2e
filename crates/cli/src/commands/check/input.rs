//! From paths to the sources of a question, each of which is judged on its own.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use whatif_api::Manifest;
use whatif_api::questions::check::CheckSource;
use whatif_load::Problem;
use whatif_load::limits::MANIFEST_BYTES;
use whatif_load::source::Source;
use whatif_load::tree::{self, Document};
use whatif_model::Warning;

use super::discover::{self, File};
use super::grouping::{common_name, groups};
use super::render;
use super::texts::{Origin, Text, Texts};
use crate::commands::prelude::*;
use crate::settings::{Settings, slashed};

#[derive(Default)]
pub struct Input {
    pub sources: Vec<CheckSource>,
    pub texts: Texts,
    pub warnings: Vec<Warning>,
}

/// One file, or one output of helm or kustomize.
pub struct Piece {
    pub name: String,
    text: Text,
    pub documents: Vec<Document>,
}

impl Piece {
    fn parse(name: String, bytes: Vec<u8>, origin: Origin) -> Result<Self, whatif_load::Error> {
        let text = Text { bytes: whatif_load::text::decode(&bytes).into(), origin };
        let documents = tree::read(&[Source::Bytes { name: name.clone(), bytes: text.bytes.clone() }])?;
        Ok(Self { name, text, documents })
    }

    /// `None` if it has no objects.
    fn rendered(name: String, output: Result<Vec<u8>, String>, origin: Origin) -> Result<Option<Self>, String> {
        match Self::parse(name.clone(), output.map_err(|problem| format!("{name}: {problem}"))?, origin) {
            Err(error) if matches!(error.problem, Problem::NoObjects) => Ok(None),
            piece => piece.map(Some).map_err(|error| error.to_string()),
        }
    }
}

pub fn read(paths: &[PathBuf], values: &[PathBuf], flags: &Flags, settings: &Settings) -> Result<Input, Failure> {
    let found = discover::discover(paths, settings)?;
    if !values.is_empty() && found.charts.is_empty() {
        return Err(Failure::usage("--values is for Helm charts, and no folder with a Chart.yaml was given"));
    }
    let charts: Vec<_> = found.charts.par_iter().map(|chart| render_chart(chart, values, flags, settings)).collect();
    let overlays: Vec<_> = found.overlays.par_iter().map(|folder| build_overlay(folder, settings)).collect();
    let files: Vec<_> = found.files.par_iter().map(|file| read_file(file, settings)).collect();

    let (mut input, mut problems) = (Input::default(), Vec::new());
    for (folder, renders) in found.charts.iter().chain(&found.overlays).zip(charts.into_iter().chain(overlays)) {
        let (name, required) =
            (settings.name(folder), settings.chart(folder).and_then(|chart| chart.require_selectors));
        let has_other_values = renders.iter().skip(1).any(|render| matches!(render, Ok(Some(_))));
        let mut pieces = Vec::new();
        for (position, render) in renders.into_iter().enumerate() {
            match render {
                Ok(piece) => pieces.extend(piece.map(|piece| vec![piece])),
                // Many charts require a value, and their test values give it.
                Err(why) if position == 0 && has_other_values => input.warnings.push(Warning::RenderFailed { why }),
                Err(problem) => {
                    problems.push(problem);
                    break;
                }
            }
        }
        if pieces.is_empty() {
            input.warnings.push(Warning::RenderEmpty { source: name });
        } else {
            input.add(name, pieces, required);
        }
    }
    let (pieces, unread): (Vec<_>, Vec<_>) = files.into_iter().partition_result();
    problems.extend(unread);
    if !problems.is_empty() {
        let is_search = found.charts.len() + found.overlays.len() + found.files.len() > paths.len();
        problems.extend(
            is_search.then(|| "To pass over a file or a folder, list it under `exclude` in .whatif.toml.".to_owned()),
        );
        return Err(Failure::usage(problems.join("\n")));
    }
    let groups = groups(pieces.into_iter().flatten().collect());
    let is_one_path = groups.len() == 1 && paths.len() == 1 && paths[0].is_dir() && input.sources.is_empty();
    for group in groups {
        input.add(if is_one_path { settings.name(&paths[0]) } else { common_name(&group) }, vec![group], None);
    }
    if input.sources.is_empty() && !paths.is_empty() {
        let names = paths.iter().map(|path| path.display()).join(", ");
        return Err(Failure::usage(format!("{names}: no Kubernetes objects were found, so nothing was checked")));
    }
    Ok(input)
}

impl Input {
    fn add(&mut self, name: String, renders: Vec<Vec<Piece>>, require_selectors: Option<bool>) {
        let mut take = |piece: Piece| {
            self.texts.insert(piece.name, piece.text);
            piece.documents
        };
        let renders =
            renders.into_iter().map(|pieces| Manifest::Parsed(pieces.into_iter().flat_map(&mut take).collect()));
        self.sources.push(CheckSource { name, renders: renders.collect(), require_selectors });
    }
}

/// With its defaults first, and then with each file of test values.
fn render_chart(
    chart: &Path,
    values: &[PathBuf],
    flags: &Flags,
    settings: &Settings,
) -> Vec<Result<Option<Piece>, String>> {
    let listed = settings.chart(chart).into_iter().flat_map(|own| own.values.iter().cloned());
    let extras = render::ci_values(chart).into_iter().chain(listed).unique_by(|file| file.canonicalize().ok());
    let extras: Vec<Option<PathBuf>> = [None].into_iter().chain(extras.map(Some)).collect();
    let name = settings.name(chart);
    let render = |extra: &Option<PathBuf>| {
        let short = |file: &PathBuf| {
            let within = file.canonicalize().ok().zip(chart.canonicalize().ok());
            within
                .and_then(|(file, chart)| file.strip_prefix(chart).ok().map(slashed))
                .unwrap_or_else(|| settings.name(file))
        };
        let with = extra.as_ref().map(|file| format!(" with {}", short(file))).unwrap_or_default();
        let output = render::helm(chart, extra.iter().chain(values), flags);
        Piece::rendered(format!("{name} (rendered{with})"), output, Origin::Chart(chart.to_owned()))
    };
    extras.par_iter().map(render).collect()
}

fn build_overlay(folder: &Path, settings: &Settings) -> Vec<Result<Option<Piece>, String>> {
    let origin = Origin::Overlay(discover::kustomization(folder).unwrap_or_default());
    vec![Piece::rendered(format!("{} (built)", settings.name(folder)), render::kustomize(folder), origin)]
}

fn read_file(File { path, is_named }: &File, settings: &Settings) -> Result<Option<Piece>, String> {
    let (mut bytes, is_stdin) = (Vec::new(), path.as_os_str() == "-");
    let (name, origin) = if is_stdin {
        (Source::Stdin.name(), Origin::Stdin)
    } else {
        (settings.name(path), Origin::File(path.clone()))
    };
    let enough = MANIFEST_BYTES as u64 + 1;
    let read = match is_stdin {
        true if std::io::stdin().is_terminal() => {
            return Err("`-` reads standard input, and nothing is piped into it".to_owned());
        }
        true => std::io::stdin().take(enough).read_to_end(&mut bytes),
        false => std::fs::File::open(path).and_then(|file| file.take(enough).read_to_end(&mut bytes)),
    };
    read.map_err(|error| format!("{name}: {error}"))?;
    if !is_named && !looks_like_a_manifest(&bytes) {
        return Ok(None);
    } else if bytes.len() > MANIFEST_BYTES {
        return Err(format!("{name}: {}", Problem::manifests_too_large()));
    }
    match Piece::parse(name, bytes, origin) {
        Err(error) if !is_named && matches!(error.problem, Problem::NoObjects) => Ok(None),
        piece => piece.map(Some).map_err(|error| error.to_string()),
    }
}

/// Values files, workflows and schemas may mention these words too, but not as keys at the top.
fn looks_like_a_manifest(bytes: &[u8]) -> bool {
    let text = whatif_load::text::decode(bytes);
    let text = String::from_utf8_lossy(&text);
    let is_flow = text
        .lines()
        .find(|line| !line.trim().is_empty() && !line.starts_with(['#', '-']))
        .is_some_and(|line| line.starts_with(['{', '[']));
    let has = |key: &str| match is_flow {
        true => text.contains(key),
        false => text.lines().any(|line| line.trim_start_matches(['"', '\'']).starts_with(key)),
    };
    has("apiVersion") && has("kind")
}
