//! What machines do at run time, with a module for each feature.
//!
//! In traces, `+A` enters, `-A` exits, `~A` updates, `A>B` is a transition and `x?` a guard.

mod accessors;
mod api;
mod attributes;
mod bodies;
mod causes;
mod compatibility;
mod conditions;
mod context;
mod declarations;
mod deferral;
mod done;
mod equality;
mod errors;
mod events;
mod every_state;
mod failed;
mod finals;
mod fragments;
mod generics;
mod graph;
mod graph_regions;
mod guards;
mod held_timers;
mod history;
mod hooks;
mod interrupts;
mod long_machines;
mod moments;
mod moves;
mod nesting;
mod panics;
mod polling;
mod prelude;
mod properties;
mod raising;
mod region_features;
mod regions;
mod requests;
mod runs;
mod rust_syntax;
mod saves;
mod script_events;
mod script_lists;
mod script_rust;
mod scripts;
mod sizes;
mod sources;
mod stack;
mod step_limit;
mod sync;
mod time_types;
mod timed_rows;
mod timers;
mod trace;

// Included, because an attribute macro cannot stand on a module that has its own file.
#[rustversion::since(1.95)]
include!("if_let_guards.rs");
mod awaiting;
mod batch;
