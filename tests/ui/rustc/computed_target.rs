//! A call in place of a target, which also leaves states without a row that leads to them.

use fsm_runtime::fsm;

fn pick() -> State {
    State::Left
}

fsm! {
    states { Idle, Left, Right }
    events { Go, Turn(bool) }
    transitions {
        Idle + Go => pick(),
        Idle + Turn(is_free) => if is_free { pick() } else { Idle },
    }
}

fn main() {}
