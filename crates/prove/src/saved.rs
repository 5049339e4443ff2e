//! Runs in files.

use std::fs;
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde_json::Value;
use tempfile::NamedTempFile;

use crate::{Error, Run};

const FORMAT: &str = "kube-whatif-run";
/// Raised only by a change that an older reader would misread.
const VERSION: u64 = 1;
const MAX_BYTES: u64 = 256 << 20;
const NOT_A_RUN: &str = "it was not written by `whatif prove --save`";

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "SavedRun")]
struct File<'a> {
    #[schemars(extend("const" = FORMAT))]
    format: &'static str,
    version: u64,
    #[serde(flatten)]
    run: &'a Run,
}

/// The JSON schema of a saved run.
pub fn schema() -> Schema {
    schemars::schema_for!(File<'_>)
}

pub fn read(path: &Path) -> Result<Run, Error> {
    let fail = |cause: String| Error::Read { path: path.to_owned(), cause };
    let file = parse(path).map_err(fail)?;
    match file["version"].as_u64() {
        Some(VERSION) => {}
        Some(found) if found > VERSION => {
            return Err(fail(format!(
                "it has format {found}, and this release reads formats up to {VERSION}. Upgrade whatif"
            )));
        }
        _ => return Err(fail(format!("it is damaged: its version is {}", file["version"]))),
    }
    let run: Run = serde_json::from_value(file).map_err(|error| fail(format!("it is damaged: {error}")))?;
    if !adds_up(&run) {
        return Err(fail("it is damaged: its counts do not add up".into()));
    }
    Ok(run)
}

fn parse(path: &Path) -> Result<Value, String> {
    let file = fs::File::open(path).map_err(|error| error.to_string())?;
    let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(file.take(MAX_BYTES));
    match serde_json::from_reader::<_, Value>(BufReader::new(text)) {
        Ok(file) if file["format"] == FORMAT => Ok(file),
        Err(error) if error.is_io() => Err(io::Error::from(error).to_string()),
        Err(error) if error.is_eof() => Err(format!("it is empty or cut short, or over {} MiB", MAX_BYTES >> 20)),
        Err(error) => Err(format!("{NOT_A_RUN}, or is no longer JSON: {error}")),
        Ok(_) => Err(NOT_A_RUN.into()),
    }
}

fn adds_up(run: &Run) -> bool {
    let is_sum = |total: u64, parts: Vec<u64>| parts.into_iter().try_fold(0, u64::checked_add) == Some(total);
    let is_sound =
        |it: &crate::Counts| it.failed <= it.requests && is_sum(it.failed, it.failures.values().copied().collect());
    run.timeline.iter().chain([&run.total]).all(is_sound)
        && is_sum(run.total.requests, run.timeline.iter().map(|second| second.requests).collect())
        && is_sum(run.total.failed, run.timeline.iter().map(|second| second.failed).collect())
}

/// Where a run will be saved. It is checked before the run, which cannot simply be made again.
pub struct Destination {
    /// Past any symbolic link.
    path: PathBuf,
}

impl Destination {
    /// Only an earlier run or an empty file is replaced.
    pub fn check(path: &Path) -> Result<Self, Error> {
        let destination = Self { path: fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()) };
        let fail = |cause: &str| Err(Error::Save { path: path.to_owned(), cause: cause.to_owned() });
        match fs::metadata(path) {
            Ok(found) if !found.is_file() => fail("it is not a regular file"),
            Ok(found) if found.len() > 0 && parse(path).is_err() => fail(&format!("it exists, and {NOT_A_RUN}")),
            _ if path.as_os_str() == "-" => fail("use -o json to print the run"),
            _ if path.to_string_lossy().ends_with(std::path::is_separator) => fail("it names a folder"),
            _ => destination.temporary().map(|_| destination).or_else(|error| fail(&error.to_string())),
        }
    }

    pub fn is(&self, other: &Path) -> bool {
        fs::canonicalize(other).is_ok_and(|other| other == self.path)
    }

    /// The file appears whole or not at all.
    pub fn save(&self, run: &Run) -> Result<(), Error> {
        let write = || {
            let mut file = self.temporary()?;
            file.write_all(&serde_json::to_vec(&File { format: FORMAT, version: VERSION, run })?)?;
            file.write_all(b"\n")?;
            file.as_file().sync_all()?;
            file.persist(&self.path).map(drop).map_err(io::Error::from)
        };
        write().map_err(|error| Error::Save { path: self.path.clone(), cause: error.to_string() })
    }

    fn temporary(&self) -> io::Result<NamedTempFile> {
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // The temporary file's name would only confuse.
        NamedTempFile::new_in(folder).map_err(|error| match error.kind() {
            ErrorKind::NotFound => io::Error::other("its folder does not exist"),
            kind => kind.into(),
        })
    }
}
