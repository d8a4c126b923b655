//! The simulation of a small tower-defence game. It knows nothing of windows or drawing.

pub mod cannon;
pub mod creep;
pub mod log;
pub mod map;
pub mod scene;
pub mod script;
pub mod wave;
pub mod world;

/// The seconds that one step of the simulation covers.
pub const STEP: f32 = 1.0 / 60.0;
