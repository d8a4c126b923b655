//! Options and attributes that are misspelt, misplaced or out of range.

use fsm_runtime::fsm;

fsm! {
    #[fsm(reqests, time = f16, limit = 0, queue = 1025, stack = many, priority = 1)]
    #[fsm(allow(unused_events), colour)]
    machine Options;
    #[fsm(skip_derive(Serialize))]
    states { A { #[cfg(test)] hp: u32 = 0, #[inline] enter {} }, B }
    events { #[cfg(a b)] Go, #[fsm] Stop }
    transitions {
        #[fsm(priority)]
        A + Go => B,
        #[fsm(time = u32)]
        B + Stop => A,
    }
}

fsm! {
    #[derive(Eq, Hash)]
    machine Hashed;
    states { A }
    transitions { A after 1.0 => A }
}

fn main() {
    Options::new().request(OptionsState::B, 1);
}
