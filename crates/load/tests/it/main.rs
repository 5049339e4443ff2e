//! Tests of loading, through its public interface.

mod readers;
