//! Saving and loading, for machines with `#[fsm(serde)]`. `docs/save-format.md` describes the format.
//!
//! A save says what each thing in it is, by name or by a hash of its text, and never by its place
//! in the machine. So it outlives changes to its machine even in a format that goes by position.
//!
//! Generic code is compiled again for each machine and each format, so there is as little of it
//! as can be. What the format means is decided by plain functions that follow a [`Schema`]. They
//! reach serde through `write::output` and `read::input`, and the machine through
//! `write::source` and `read::store`.

pub mod blank;
mod format;
mod names;
mod read;
mod schema;
mod set;
mod shape;
mod storage;
mod time;
mod write;

pub use read::{OneField, fill, load, load_id};
pub use schema::{Field, Row, Schema, Script, State, Wait};
pub use shape::{Data, DataRef, Load, Save, Shape, Written};
pub use storage::{ManyLanes, OneLane};
pub use write::{Borrowed, Fields, save_field};
