//! What all the printers know, and the words that they share.

pub mod active;
pub mod attrs;
pub mod context;
pub mod editor;
pub mod generics;
pub mod names;
pub mod pieces;
pub mod printer;
pub mod variants;
