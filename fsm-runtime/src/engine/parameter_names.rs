//! A user's `const event` or `struct state;` would turn a parameter of that name into a
//! pattern. Importing these functions hides such items, so public signatures keep plain names.

pub fn contexts() {}
pub fn dt() {}
pub fn event() {}
pub fn events() {}
pub fn id() {}
pub fn machines() {}
pub fn next() {}
pub fn priority() {}
pub fn state() {}
