//! Misuse of `defer`, `history` and the stack.

use fsm_runtime::fsm;

fsm! {
    context busy: bool;
    states { Idle, Menu { states { Main, Options } } }
    events { A, B, C, D, E, F, G, H }
    transitions {
        Idle + A => if *busy { defer } else { Menu },
        Idle after 1.0 => defer,
        Idle + B => history(Options),
        Idle + C => deep_history(Idle),
        Idle + D => push(pop),
        Idle + E => push(if *busy { Main } else { Options }),
        Idle + F => history(Menu { open: true }),
        Idle + G => { *busy = false; Menu; }
        Idle + H => defer(),
        Menu + A => pop(Idle),
        Menu + B => ,
        Menu & !Idle + C => Idle,
        Menu & !(Main | Options) + D => Idle,
    }
}

fn main() {}
