//! Rows that earlier ones hide completely.

use fsm_runtime::fsm;

fsm! {
    context ready: bool;
    states { Idle, Air { jumps: u8 = 0, states { Rising, Falling } }, Dead }
    events { Jump, Land, Hit(u32), Key(char), Reset, Poke }
    transitions {
        Idle + Jump => Air,
        Idle + Jump => Dead,

        _ + Reset => Idle,
        Dead + Reset if *ready => Air,

        !Dead + Hit(_) => Dead,
        Rising + Hit(0) => Falling,

        Air + Land => Idle,
        Falling + Land => Dead,

        Rising + Poke => Falling,
        Falling + Poke => Rising,
        Air + Poke => Idle,

        Idle + Key('a') => Air,
        Idle + Key('b') => Air,
        Idle + Key('a') => Dead,

        Dead + Key(_) => Idle,
        #[fsm(priority = 1)]
        Dead + Key(_) | Jump => Air,

        Rising => Falling,
        Rising after 1.0 => Idle,
    }
}

fn main() {}
