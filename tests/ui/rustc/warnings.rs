//! The warnings, denied so that the build fails and they are recorded.
#![deny(deprecated)]

use fsm_runtime::fsm;

fsm! {
    states { Idle, Working { states { Step } }, Lost { states { Deep, Deeper } } }
    events { Start, Unheard }
    transitions {
        Idle + Start => Working,
        Working done => Idle,
        Step after 1.0 => fsm.finish(),
    }
}

fsm! {
    machine Boss;
    context is_reset: bool;
    states { Fight { states { Phase { states { Windup } } } } }
    transitions { Phase if *is_reset => Fight }
}

fsm! {
    machine Soldier;
    context ammo: u32;
    states {
        Alive {
            regions {
                Legs { states { Standing, Rolling { script { loop { wait; } } } } },
                Arms { states { Lowered, Aiming { states { Steady, Shaky } } } },
            }
        },
        Dead,
    }
    events { Blast, Load(u32) }
    transitions {
        Standing + Blast => Rolling,
        Lowered + Blast => Dead,
        Arms + Load(rounds) => *ammo += rounds,
        Arms + Load(0) => Lowered,
        Rolling done => Standing,
        Lowered after 0.25 => Shaky,
        Lowered after 0.5 => *ammo += 1,
        !Dead if *ammo == 0 => Steady,
        _ if *ammo > 99 => Dead,
    }
}

fsm! {
    machine Errand;
    states {
        Away { regions { Walk { states { Going, There { script { wait 1.0; } } } }, Look } },
        Home,
    }
    transitions { Going after 2.0 => There, Away done => Home, Walk done => Home }
}

fn main() {}
