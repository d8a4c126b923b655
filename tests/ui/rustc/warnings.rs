//! The warnings, denied so that the build fails and they are recorded.
#![deny(deprecated)]

use fsm_runtime::fsm;

fsm! {
    states { Idle, Working { states { Step } }, Lost { states { Deep, Deeper } } }
    events { Start, Unheard }
    transitions {
        Idle + Start => Working,
        Working done => Idle,
        Step after 1.0 => fsm.finish(),
    }
}

fsm! {
    machine Boss;
    context is_reset: bool;
    states { Fight { states { Phase { states { Windup } } } } }
    transitions { Phase if *is_reset => Fight }
}

fn main() {}
