//! The update loop, and the parts that a generated machine is built from.

pub mod deferred;
pub mod handle;
pub mod list;
pub mod machine;
pub mod marks;
pub mod next;
pub mod parameter_names;
pub mod poll;
pub mod request;
pub mod run;
pub mod stack;
pub mod time;
