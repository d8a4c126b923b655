//! Mistakes in regions, in sources with `&`, and in tuple targets.

use fsm_runtime::fsm;

fsm! {
    machine Declared;
    states {
        Empty { regions {} },
        Both { states { A } regions { B } },
        Slip { region { C, D } },
    }
    transitions {}
}

fsm! {
    machine Soldier;
    states {
        Alive {
            regions {
                Legs { states { Standing, Running } },
                Arms { states { Lowered, Aiming { aim: u32 = 0 } } },
            }
        },
        Dead,
    }
    events { Go, Stop }
    transitions {
        Standing & Running + Go => Dead,
        Standing & !Dead + Go => Dead,
        Standing & !Arms + Go => Dead,
        Standing && Lowered + Go => Dead,
        Standing & (Lowered | Aiming) + Go => Dead,
        Standing & Aimng + Go => Dead,
        Standing & Aiming { arm } + Go => Dead,
        Dead + Go => (Standing, Running),
        Dead + Go => (Running, Running),
        Dead + Go => (deep_history(Alive), Running),
        Dead + Go => (Running, pop),
        Dead + Go => { (Running, Aiming); }
        _ after 1.0 => Dead,
        !Dead done => Dead,
        _ if true for 1.0 => Dead,
        _ + Stop if fsm.elapsed() > 1.0 => Dead,
        Legs + Stop => {}
        Alive + Stop => Dead,
        Lowered => Aiming,
        Aiming => Lowered,
    }
    on unhandled { fsm.finish() }
}

fn main() {
    Declared::new().settle();
    Soldier::new().send(SoldierEvent::Go);
}
