//! One slip in a declaration is one error, however many rows it touches.

use fsm_runtime::fsm;

fsm! {
    #[fsm(time = u32 queue = 2)]
    machine Guard;
    states { Idle, Partol }
    events { Go, Stop }
    transitions {
        Idle + Go => Patrol,
        Patrol + Stop => Idle,
        Patrol + Die => Dead,
        Idle + Die => Dead,
        Idle after 3 => psuh(Idle),
    }
    transition(from, to) { assert_ne!(from, to) }
}

fn main() {
    Guard::new().tick(1);
}
