//! Scripts that wouldn't do what plain Rust does, for a reason that only the compiler can see.

use std::collections::VecDeque;
use std::sync::Mutex;

use fsm_runtime::fsm;

static SCORE: Mutex<u32> = Mutex::new(0);
const PAUSE: f32 = 1.0;

macro_rules! declare {
    ($name:ident = $value:expr) => { let $name = $value; };
    () => { const PAUSE: f32 = 2.0; };
}

macro_rules! skip {
    () => { continue };
}

fn work(_: u32) {}

fsm! {
    machine Guards;
    context is_rare: bool;
    states {
        Unused { script { let _guard = SCORE.lock(); if *is_rare { wait; } work(1); } },
        final Used { script { let mut score = SCORE.lock().unwrap(); *score += 1; wait until *is_rare; work(1); } },
    }
    transitions { Unused done => Used }
}

fsm! {
    machine MacroLocal;
    states { A { script { for i in 0..2 { declare!(i = i + 50); wait; work(i); } } } }
    transitions {}
}

fsm! {
    machine MacroItem;
    states { A { script { declare!(); wait; work(PAUSE as u32); } } }
    transitions {}
}

fsm! {
    machine MacroJump;
    states { A { script { wait; skip!(); } } }
    transitions {}
}

fsm! {
    machine Value;
    states { A { script { wait; return true; } } }
    transitions {}
}

fsm! {
    machine NoSlice;
    context queue: VecDeque<u32>;
    states { A { script { for job in &queue { wait; work(*job); } } } }
    transitions {}
}

fn main() {}
