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

fsm! {
    #[fsm(serde)]
    machine Scout;
    states {
        Looking {
            #[serde(renam = "far")]
            range: u8 = 0,
            #[serde(default = "not a path")]
            luck: u8 = 0,
        },
    }
    transitions {}
}

fn main() {}
