//! Data that a save can't bring back.

use fsm_runtime::fsm;

fsm! {
    #[fsm(serde)]
    machine Parrot;
    states {
        Talking {
            line: &'static str = "",
            #[serde(skip)]
            voice: &'static str = "shrill",
        },
    }
    events { Teach(&'static str) }
    transitions { Talking + Teach => defer }
}

fn main() {}
