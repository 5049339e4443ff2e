//! Tests of loading, through its public interface.

mod objects;
mod readers;
