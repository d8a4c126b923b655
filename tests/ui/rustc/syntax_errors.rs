//! Unfinished Rust is reported where it stands, and takes nothing else down.

use fsm_runtime::fsm;

struct Body {
    hp: u32,
}

fsm! {
    context body: Body;
    states { Idle { enter { body. } }, Chase }
    events { Noise }
    transitions {
        Idle if body. => Chase,
        Chase after body. => Idle,
        Chase + Noise => body.,
    }
}

fsm! {
    machine Aiming;
    context body: Body;
    states { Idle, Aim { range: u32 } }
    transitions {
        Idle if body.hp == 0 => Aim { range: body.hp * },
        Aim if body.hp >= == 9 => Idle,
    }
}

fn main() {
    Machine::new().send(Event::Noise, &mut Body { hp: 1 });
}
