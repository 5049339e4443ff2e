//! A module for each question.

pub mod apply;
pub mod audit;
pub mod consolidate;
pub mod drain;
pub mod fit;
pub mod orders;
pub mod outage;
pub mod peak;
pub mod pending;
pub mod plan;
pub mod recreate;
pub mod rightsize;
pub mod scale;
pub mod staging;
pub mod upgrade;
pub mod volume;
