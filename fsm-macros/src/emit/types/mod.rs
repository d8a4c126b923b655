//! The enums and the struct, with their derives and defaults.

pub mod defaults;
pub mod derivable;
pub mod derives;
pub mod enums;
pub mod field_derives;
pub mod ids;
pub mod next;
pub mod storage;
