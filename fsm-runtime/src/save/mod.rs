//! Saving and loading, for machines with `#[fsm(serde)]`. `docs/save-format.md` describes the format.
//!
//! Every machine writes the same keys, whatever it stores, and states appear only by name.
//! So a save outlives changes to its machine even in a format that goes by position.
//!
//! Generic code is compiled again for each machine and each format, so there is as little of it
//! as can be. What the format means is decided by plain functions that follow a [`Schema`]. They
//! reach serde through `write::output` and `read::input`, and the machine through
//! `write::source` and `read::store`.

mod format;
mod none;
mod read;
mod row_key;
mod schema;
mod set;
mod shape;
mod storage;
mod time;
mod write;

pub use read::{OneField, fill, load, load_id};
pub use schema::{Field, MarkedRow, Schema, Script, State, Wait};
pub use shape::{Data, DataRef, Load, Save, Shape, Written};
pub use storage::{ManyLanes, OneLane};
pub use write::{Borrowed, Fields, save_field};
