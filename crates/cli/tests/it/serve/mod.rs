//! `whatif serve` and `whatif export-site`.

mod access;
mod answers;
mod client;
mod export;
mod map;
mod sources;
mod watching;
