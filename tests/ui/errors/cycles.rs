//! Rows without triggers that never rest, or lead nowhere.

use fsm_runtime::fsm;

fsm! {
    context count: u32;
    states { A, B, C, Spin, Outer { states { Inner } }, Back, Idle }
    events { Twirl, Dive, Rest }
    transitions {
        _ + Twirl => Spin,
        _ + Dive => Outer,
        _ + Rest => Idle,
        A => B,
        B => if *count > 1 { C } else { A },
        C => A,
        Spin => Spin,
        Inner => Back,
        Back => Outer,
        Idle if *count == 0 => { *count += 1; }
    }
}

fn main() {}
