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

fsm! {
    machine Semicolons;
    context hp: u32;
    states { Idle, Menu { states { Page { states { Top } } } } }
    events { A, B, C, D, E, F, G }
    transitions {
        Idle + A => { push(Menu); }
        Idle + B => { reset(deep_history(Menu)); }
        Idle + C => { defer; }
        Idle + D => { defer(0.5); *hp += 1; }
        Idle + E => { Menu; *hp += 1 }
        Idle + F => let half = *hp / 2; *hp = half; Menu,
        Idle + G => Menu::Page::Top,
    }
}

fsm! {
    machine Calls;
    states { Idle { enter { fsm.send(Go); } }, Menu }
    events { Go }
    transitions {
        Idle if true => fsm.push(Menu),
        Menu + Go => { fsm.pop(); }
    }
}

fn main() {}
