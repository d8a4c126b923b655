//! What tells of a machine: its graph, its docs and its account to the inspector and the explorer.

pub mod explore;
pub mod graph;
pub mod inspect;
pub mod row_table;
