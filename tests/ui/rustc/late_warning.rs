//! Where a call ends a row, a state that can't be reached is reported once the types are right.
#![deny(warnings)]

use fsm_runtime::fsm;

fsm! {
    context log: Vec<u8>;
    states { Idle, Lost }
    events { Go }
    transitions { Idle + Go => log.push(1) }
}

fn main() {}
