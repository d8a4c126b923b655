//! A state where an event belongs, and the reverse.

use fsm_runtime::fsm;

fsm! {
    states { Idle, Running }
    events { Start, Stop }
    transitions {
        Idle + Running => Running,
        Start + Stop => Idle,
        Running + Stop => Start,
    }
}

fn main() {}
