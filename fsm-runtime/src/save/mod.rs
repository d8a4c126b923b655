//! Saving and loading, for machines with `#[fsm(serde)]`. `docs/saves.md` describes the format.
//!
//! Every machine writes the same keys, whatever it stores, and states appear only by name.
//! So a save outlives changes to its machine even in a format that goes by position.

mod read;
mod schema;
mod shape;
mod write;

pub use read::{load, load_id};
pub use schema::{Level, MarkedRow, Schema, State};
pub use shape::{Data, Shape, load_no_fields};
pub use write::Save;

/// A later version that changes what a top-level key holds must rename that key. This one
/// can skip an unknown key on its way to a `version` that stands last, but not a misshapen one.
const VERSION: u32 = 1;
