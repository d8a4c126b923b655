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

fn main() {
    Machine::new().send(Event::Noise, &mut Body { hp: 1 });
}
