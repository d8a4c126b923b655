//! The parts that a generated machine and its loop are built from.

pub mod chart;
pub mod clock;
pub mod deferred;
pub mod expiry;
pub mod fallible;
pub mod handle;
pub mod hints;
pub mod hook;
pub mod list;
pub mod locals;
pub mod marks;
pub mod moment;
pub mod next;
pub mod order;
pub mod parameter_names;

pub mod poll;
pub mod regions;
pub mod request;

pub mod script;

pub mod stack;

pub mod targets;

pub mod time;
pub mod timers;
pub mod tree;
pub mod turn;
pub mod witness;
