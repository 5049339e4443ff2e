//! A module for each question.

pub mod drain;
pub mod fit;
pub mod pending;
pub mod scale;
