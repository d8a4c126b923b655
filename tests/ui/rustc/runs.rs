//! A machine that doesn't fit the one that runs it gets one error, at the `run`.

use fsm_runtime::fsm;

fsm! { machine Walk; context x: f32; states { final A } transitions {} }
fsm! { #[fsm(time = u32)] machine Frames; states { final A } transitions {} }
fsm! { machine Risky; error u8; states { final A } transitions {} }
fsm! { async machine Slow; states { final A } transitions {} }

fsm! {
    machine WrongContext;
    context name: String;
    states { A { walk: Walk = Walk::new(), script { run walk; } } }
    transitions {}
}

fsm! {
    machine WrongTime;
    states { A { frames: Frames = Frames::new(), script { run frames; } } }
    transitions {}
}

fsm! {
    machine NoError;
    states { A { risky: Risky = Risky::new(), script { run risky; } } }
    transitions {}
}

fsm! {
    machine WrongError;
    error bool;
    states { A { risky: Risky = Risky::new(), script { run risky; } } }
    transitions {}
}

fsm! {
    machine NotAsync;
    states { A { slow: Slow = Slow::new(), script { run slow; } } }
    transitions {}
}

fsm! {
    machine NoMachine;
    states { A { count: u8 = 0, script { run count; } } }
    transitions {}
}

fn main() {}
