//! A seeded corpus of machines, each written in `fsm!`, by hand and in statig, and the means to
//! build them, to see that they agree, and to count their instructions.

mod callgrind;
mod cases;
mod forms;
mod generate;
mod machine;
mod report;
mod run;
mod work;
mod workshop;

pub use callgrind::{count, write_listing};
pub use cases::{Case, Contender, cases};
pub use report::{Measured, report};
pub use run::{Run, run_all};
pub use workshop::{Profile, Workshop};
