//! Transitions, by their routes and by the general way.

pub mod change;
pub mod follow;
pub mod several;
pub mod steps;
pub mod store;
pub mod transition;
