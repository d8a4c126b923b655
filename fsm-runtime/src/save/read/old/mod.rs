//! What only versions 1 and 2 have. They wrote every key, in structs, and a state's fields by position.

pub mod fields;
pub mod format;
pub mod record;
mod request;
mod row_key;
mod rows;
pub mod script;
