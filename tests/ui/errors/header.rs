//! What the `machine` and `context` lines can't say.

use fsm_runtime::fsm;

struct Senses<'a>(&'a u32);

fsm! {
    machine Generic;
    context senses: Senses<'a>;
    states { A, B }
    transitions { A if *senses.0 == 0 => B }
}

fsm! {
    machine Greedy;
    context hp: u32, name: String;
    states { A, B }
    transitions { A if *hp == 0 && name.is_empty() => B }
}

fsm! {
    #[cfg_attr(feature = saves, fsm(serde))]
    #[cfg_attr(not(unix, windows), derive(Copy))]
    machine Conditional;
    #[cfg_attr(any(test, "docs"), derive(PartialOrd))]
    states { A }
    transitions {}
}

fn main() {
    Generic::new().tick(0.1, &mut Senses(&1));
    Greedy::new().tick(0.1, &mut 1);
    Conditional::new().tick(0.1);
}
