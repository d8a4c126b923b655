//! The procedural macro behind `fsm!`.
