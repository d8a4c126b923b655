// The machine of `examples/soldier.rs`.

fsm_runtime::fsm! {
    machine Soldier;
    context body: Body;

    states {
        Alive {
            regions {
                Legs {
                    states {
                        Standing,
                        Running {
                            update(dt) { body.advance(if fsm.is(Hurt) { 2.0 } else { 4.0 }, dt) }
                        },
                        Rolling { update(dt) { body.x += 6.0 * dt } },
                        Swimming { update(dt) { body.advance(1.0, dt) } },
                    }
                },
                Arms {
                    states { Lowered, Aiming, Reloading }
                },
                Health {
                    states {
                        Fit,
                        Hurt {
                            script {
                                while body.hp < FULL_HP {
                                    wait 2.0;
                                    body.hp += 1;
                                }
                            }
                        },
                    }
                },
            }
        },
        Dead,
    }

    events { Roll, Aim, Fire, Reload, Hit(u32), Revive }

    transitions {
        Alive if body.hp == 0 => Dead,
        Dead + Revive => {
            body.hp = 1;
            (Reloading, Hurt)
        }

        Standing | Running + Roll => Rolling,
        Rolling after 0.5 => Standing,
        Standing | Running if body.is_in_river() => Swimming,
        Swimming if !body.is_in_river() => Standing,
        Standing if body.stick != 0.0 => Running,
        Running if body.stick == 0.0 => Standing,

        Aiming | Reloading + Roll => Lowered,
        Lowered & Rolling + Aim | Reload => defer,
        Lowered & !Swimming + Aim => Aiming,
        Aiming + Fire if body.ammo > 0 => body.ammo -= 1,
        Arms & !Reloading & !Swimming + Reload if body.ammo < MAGAZINE => Reloading,
        Arms & !Lowered & Swimming => Lowered,
        Reloading after 1.0 => {
            body.ammo = MAGAZINE;
            Lowered
        }

        Health & !Rolling + Hit(damage) => {
            body.hp = body.hp.saturating_sub(damage);
            Hurt
        }
        Hurt done => Fit,
    }
}

type Subject = Soldier;
use SoldierEvent as Event;

fn start(world: &mut World) -> Soldier {
    let mut machine = Soldier::new();
    machine.start(world);
    machine
}

fn leaves(machine: &Soldier) -> Vec<usize> {
    use SoldierStateId::*;
    let all = [
        Standing, Running, Rolling, Swimming, Lowered, Aiming, Reloading, Fit, Hurt, Dead,
    ];
    (0..all.len()).filter(|&at| machine.is(all[at])).collect()
}
