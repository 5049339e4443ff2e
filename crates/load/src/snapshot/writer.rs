//! Collects objects from any reader, and writes them as a snapshot.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde_json::{Value, json};
use tempfile::SpooledTempFile;
use whatif_model::Kind;

use super::allow::ALLOWED;
use super::{FORMAT_VERSION, HEADER_ANNOTATION, Header};
use crate::convert::derived_annotations;
use crate::error::Error;
use crate::source::{Inventory, Order, RawObject, Sink};

/// Objects wait to be sorted in memory up to this size, and then in a temporary file.
const SPOOL_BYTES: usize = 32 << 20;

/// Events and waiting containers with these reasons quote a command or its output.
const QUOTING_REASONS: [&str; 6] = [
    "Unhealthy",
    "ProbeWarning",
    "FailedPostStartHook",
    "FailedPreStopHook",
    "PostStartHookError",
    "PreStartHookError",
];

pub struct Writer {
    spool: Mutex<Spool>,
}

struct Spool {
    bytes: SpooledTempFile,
    length: u64,
    /// By kind, namespace and name.
    objects: BTreeMap<(Kind, String, String), Stored>,
}

struct Stored {
    order: Order,
    start: u64,
    length: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Saved {
    pub objects: usize,
    pub bytes: u64,
}

impl Default for Writer {
    fn default() -> Self {
        Self::new()
    }
}

impl Sink for Writer {
    fn wants(&self, kind: &str, api_version: Option<&str>) -> bool {
        Kind::of(api_version, kind).is_some() && ALLOWED.kinds.contains_key(kind)
    }

    fn object(&self, object: RawObject<'_>) -> Result<(), String> {
        let Some((kind, fields)) = Kind::of(object.api_version, object.kind).zip(ALLOWED.kinds.get(object.kind)) else {
            return Ok(());
        };
        let mut kept = fields.keep(object.json).map_err(|error| format!("invalid {}: {error}", object.kind))?;
        if kind == Kind::Event && kept["type"] != "Warning" {
            return Ok(());
        }
        let text = |field: &str| kept["metadata"][field].as_str().map(str::to_owned);
        let name = text("name").or(text("generateName")).ok_or_else(|| format!("this {} has no name", object.kind))?;
        let key = (kind, text("namespace").unwrap_or_default(), name);
        drop_quoted_output(&mut kept);
        let derived = derived_annotations(kind, object.json);
        if !derived.is_empty() {
            let mut annotations = kept["metadata"]["annotations"].as_object().cloned().unwrap_or_default();
            annotations.extend(derived.into_iter().map(|(key, value)| (key, value.into())));
            kept["metadata"]["annotations"] = annotations.into();
        }
        kept["kind"] = kind.name().into();
        kept["apiVersion"] = object.api_version.unwrap_or(kind.api_version()).into();
        kept.sort_all_objects();
        let line = serde_json::to_vec(&kept).map_err(|error| error.to_string())?;
        let mut spool = self.spool.lock().unwrap_or_else(PoisonError::into_inner);
        spool.add(key, object.order, &line).map_err(|error| format!("cannot write a temporary file: {error}"))
    }
}

impl Spool {
    fn add(&mut self, key: (Kind, String, String), order: Order, line: &[u8]) -> io::Result<()> {
        if self.objects.get(&key).is_none_or(|other| other.order <= order) {
            self.bytes.write_all(line)?;
            self.objects.insert(key, Stored { order, start: self.length, length: line.len() });
            self.length += line.len() as u64;
        }
        Ok(())
    }
}

impl Writer {
    pub fn new() -> Self {
        Self {
            spool: Mutex::new(Spool { bytes: SpooledTempFile::new(SPOOL_BYTES), length: 0, objects: BTreeMap::new() }),
        }
    }

    /// Replaces `path` only once all is written. A name that ends in `.gz` or `.zst` is compressed.
    pub fn save(self, inventory: &Inventory, path: &Path) -> Result<Saved, Error> {
        self.save_file(inventory, path).map_err(|error| Error::at(&path.display().to_string(), None, error.into()))
    }

    fn save_file(self, inventory: &Inventory, path: &Path) -> io::Result<Saved> {
        // Renaming over a link, a pipe or /dev/stdout would replace that, and not what it stands for.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if target.exists() && !target.is_file() {
            let objects = self.compress(inventory, path, std::fs::OpenOptions::new().write(true).open(target)?)?;
            return Ok(Saved { objects, bytes: 0 });
        }
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // The temporary file's name would only confuse.
        let mut file = tempfile::NamedTempFile::new_in(folder).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => io::Error::other("its folder does not exist"),
            kind => kind.into(),
        })?;
        let objects = self.compress(inventory, path, file.as_file_mut())?;
        file.as_file().sync_all()?;
        Ok(Saved { objects, bytes: file.persist(target)?.metadata()?.len() })
    }

    fn compress(self, inventory: &Inventory, name: &Path, out: impl Write) -> io::Result<usize> {
        match name.extension().and_then(|extension| extension.to_str()) {
            Some("gz") => {
                let mut encoder = flate2::write::GzEncoder::new(out, flate2::Compression::default());
                let objects = self.write_list(inventory, &mut encoder)?;
                encoder.finish().map(|_| objects)
            }
            Some("zst" | "zstd") => {
                let mut encoder = zstd::Encoder::new(out, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                let objects = self.write_list(inventory, &mut encoder)?;
                encoder.finish().map(|_| objects)
            }
            _ => self.write_list(inventory, out),
        }
    }

    /// Writes plain JSON, and returns the number of objects.
    pub fn write(self, inventory: &Inventory, out: impl Write) -> Result<usize, Error> {
        Ok(self.write_list(inventory, out)?)
    }

    /// The header comes first and each object has a line, so that `head`, `grep` and `diff` are of use.
    fn write_list(self, inventory: &Inventory, out: impl Write) -> io::Result<usize> {
        let Spool { mut bytes, objects, .. } = self.spool.into_inner().unwrap_or_else(PoisonError::into_inner);
        let metadata = json!({"annotations": {HEADER_ANNOTATION: serde_json::to_string(&header(inventory))?}});
        let mut out = BufWriter::with_capacity(1 << 16, out);
        write!(out, r#"{{"apiVersion":"v1","kind":"List","metadata":{metadata},"items":["#)?;
        let mut line = Vec::new();
        for (index, stored) in objects.values().enumerate() {
            line.resize(stored.length, 0);
            bytes.seek(SeekFrom::Start(stored.start))?;
            bytes.read_exact(&mut line)?;
            out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
            out.write_all(&line)?;
        }
        out.write_all(b"\n]}\n")?;
        out.flush()?;
        Ok(objects.len())
    }
}

fn header(inventory: &Inventory) -> Header {
    let mut field_groups = ALLOWED.groups.clone();
    // What an earlier snapshot left out does not come back.
    if let Some(earlier) = &inventory.snapshot {
        field_groups.retain(|group| earlier.field_groups.contains(group));
    }
    Header {
        format_version: FORMAT_VERSION,
        server_version: inventory.server_version.clone(),
        taken_at: inventory.taken_at.map(|time| time.to_string()),
        kinds: inventory.known.keys().filter(|kind| ALLOWED.kinds.contains_key(kind.as_str())).cloned().collect(),
        forbidden: inventory.forbidden.clone(),
        absent: inventory.absent.clone(),
        notes: inventory.notes.clone(),
        field_groups,
    }
}

fn drop_quoted_output(value: &mut Value) {
    match value {
        Value::Object(members) => {
            if members.get("reason").and_then(Value::as_str).is_some_and(|reason| QUOTING_REASONS.contains(&reason)) {
                members.retain(|key, _| key != "message" && key != "note");
            }
            members.values_mut().for_each(drop_quoted_output);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_quoted_output),
        _ => {}
    }
}
