//! All that the macro knows of Rust's own grammar.

pub mod cfg;
mod cursor;
mod expressions;
pub mod extent;
pub mod macros;
pub mod mentions;
pub mod patterns;
pub mod scopes;
pub mod statements;
pub mod tails;
pub mod text;
pub mod token;
pub mod types;

pub use cursor::Cursor;
pub use expressions::{has_call, has_let, is_constant, is_range, literal_time};
pub use token::Code;
