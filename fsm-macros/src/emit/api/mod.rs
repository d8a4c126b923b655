//! The methods that users call.

pub mod accessors;
pub mod batch;
pub mod calls;
