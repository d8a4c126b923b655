//! `handle_event` doesn't enter the state, so its result must be used.
#![deny(unused_must_use)]

use fsm_runtime::fsm;

fsm! {
    states { Resting, Rolling }
    events { Push }
    transitions { Resting + Push => Rolling }
}

fn main() {
    Machine::new().handle_event(Event::Push);
}
