// A copy of the machine of `examples/boss.rs`, whose scripts format text. This one logs numbers,
// and can be fought again.

fsm_runtime::fsm! {
    machine Boss;
    context arena: Arena;

    states {
        Fighting {
            fury: u32 = 1,
            states {
                OnFoot {
                    states {
                        Stalking,
                        Slamming {
                            script {
                                'rear_up: wait 1.0;
                                arena.hurt_player(10 * *fury);
                                if *fury > 1 {
                                    'rumble: wait 0.25;
                                    arena.hurt_player(5);
                                }
                            }
                        },
                    }
                },
                Flying {
                    enter { arena.log(TAKES_OFF) }
                    states {
                        Circling,
                        Spitting {
                            script {
                                for shot in 1..=VOLLEY {
                                    'inhale: wait INHALE;
                                    arena.hurt_player(shot + 3 * *fury);
                                }
                            }
                        },
                    }
                },
            }
        },
        Staggered,
        Dead,
    }

    events { Hit { damage: u32, heavy: bool } }

    transitions {
        _ if arena.boss_hp == 0 => reset(Dead),
        OnFoot if arena.boss_hp <= FULL_HP / 2 => Flying,

        Fighting { fury } after ENRAGE_AFTER => {
            *fury = 2;
            arena.log(IS_ENRAGED);
        }

        Stalking after 1.0 => Slamming,
        Slamming done => Stalking,
        Circling after 1.0 => Spitting,
        Spitting done => Circling,

        Slamming | Spitting + Hit { damage, heavy: true } => {
            arena.hurt_boss(damage);
            push(Staggered)
        }
        Staggered + Hit { damage, .. } => arena.hurt_boss(2 * damage),
        Fighting + Hit { damage, .. } => arena.hurt_boss(damage),
        Staggered after 1.0 => pop,
        Dead + Hit { .. } => {
            arena.boss_hp = FULL_HP;
            Fighting
        }
    }

    on transition(from, to) { arena.log(16 * from as u32 + to as u32) }
}

type Subject = Boss;
use BossEvent as Event;

fn start(world: &mut World) -> Boss {
    let mut machine = Boss::new();
    machine.start(world);
    machine
}

fn leaves(machine: &Boss) -> [usize; 1] {
    [machine.id() as usize]
}
