//! The compiler checks the rows against a shared enum, and points at the row.

use fsm_runtime::fsm;

enum Input {
    Jump,
    Aim { angle: f32 },
}

fsm! {
    states { Idle }
    events Input;
    transitions {
        Idle + Jmup => Idle,
        Idle + Aim(_) => Idle,
    }
}

fn main() {}
