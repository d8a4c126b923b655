//! A module for each kind of surroundings.

pub mod awaiting;
pub mod every_feature;
mod macros;
mod names;
pub mod privacy;
mod silenced;
