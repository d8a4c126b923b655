//! A state that is named where it can't be the next one.

use fsm_runtime::fsm;

fsm! {
    context hp: u32;
    states {
        Idle { update { if *hp == 0 { return Dead; } } },
        Hurt { enter { *hp -= 1; Idle } },
        Dead,
    }
    events { Hit }
    transitions {
        Idle + Hit => { if *hp > 1 { Hurt } *hp = 0; }
    }
}

fn main() {}
