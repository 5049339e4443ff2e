//! Bounds on input, all far above real use. `docs/limits.md` lists them.

const MIB: u64 = 1 << 20;

/// Maps and lists within one another. Below serde_json's 128, so that this limit is the one reported.
pub const NESTING: usize = 120;
/// Lists that are items of Lists.
pub const LIST_NESTING: usize = 16;
/// Layers of compression and archives around one file.
pub const LAYERS: usize = 6;
/// One object or one line. etcd stores no object over 1.5 MiB.
pub const OBJECT_BYTES: usize = 64 * MIB as usize;
/// Manifests are kept whole, with positions, so they are bounded in all.
pub const MANIFEST_BYTES: usize = 64 * MIB as usize;
/// A file of prices or settings.
pub const TEXT_BYTES: u64 = 32 * MIB;
/// The name and attributes of one member of an archive.
pub const ARCHIVE_HEADER_BYTES: u64 = MIB;

/// What a compressed input may grow to. Dumps of near-identical pods reach a ratio of a few hundred.
pub fn decompressed_bytes(compressed: u64) -> u64 {
    compressed.saturating_mul(800).saturating_add(128 * MIB).min(128 * 1024 * MIB)
}

/// The memory that anchors and aliases may take, given how much YAML has been read.
pub fn alias_bytes(text: u64) -> u64 {
    text.saturating_mul(16).saturating_add(64 * MIB)
}
