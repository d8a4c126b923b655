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

fsm! {
    #[fsm(serde)]
    #[serde(rename_all = "Title Case")]
    machine Guard;
    #[serde(rename_all = "lowercase")]
    states { #[serde(rename = "idle")] Idle }
    transitions {}
}

fsm! {
    #[fsm(serde, requests)]
    machine Porter;
    regions {
        Legs {
            states {
                #[fsm(reload_as = Stnad)]
                Stand,
                #[fsm(reload_as = Carry)]
                Walk,
                #[fsm(reload_as = Run)]
                Run { speed: u8 },
                #[fsm(reload_as = Run { speed: 1 })]
                Hop,
            }
        },
        Arms { states { Carry } },
    }
    transitions {}
}

fsm! {
    machine Unsaved;
    states { #[fsm(reload_as = Idle)] Idle }
    transitions {}
}

fn main() {}
