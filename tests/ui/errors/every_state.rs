//! Mistakes with `final`, the hooks for every state, and `fsm.id()`.

use fsm_runtime::fsm;

fsm! {
    regions { Legs { final Standing }, Arms { enter { let _ = fsm.id(); } } }
    transitions {}
    on enter(state) { fsm.finish() }
    on exit(state, to) {}
    on pause {}
    on pause {}
    on update(state) {}
}

fn main() {
    Machine::new().tick(0.1);
}
