// The machine of `examples/cannon.rs`.

fsm_runtime::fsm! {
    machine Cannon;
    context turret: Turret;

    states {
        Asleep {
            enter { if turret.target.is_some() { fsm.raise(TargetFound) } }
        },
        Raising,
        Firing {
            enter { if turret.target.is_none() { fsm.raise(NoTarget) } }
        },
        Reloading {
            exit { turret.spent = 0 }
        },
        Waiting,
        Lowering,
    }

    events { TargetFound, GunsReady, Reload, NoTarget, Rest, Sleep }

    transitions {
        Asleep + TargetFound => Raising,
        Raising + GunsReady => Firing,
        Firing + Reload => Reloading,
        Reloading + GunsReady => Firing,
        Firing + NoTarget => Waiting,
        Waiting + TargetFound => Firing,
        Waiting + Rest => Lowering,
        Lowering + Sleep => Asleep,

        Raising after 0.5 => fsm.raise(GunsReady),
        Reloading after 0.8 => fsm.raise(GunsReady),
        Waiting after 1.0 => fsm.raise(Rest),
        Lowering after 0.5 => fsm.raise(Sleep),

        Firing after SHOT_INTERVAL => {
            turret.shoot();
            if turret.spent == MAGAZINE {
                fsm.raise(Reload);
            }
            Firing
        }
    }

    on transition(from, to) {
        if from != to {
            turret.notices.push(Notice::Entered(to));
        }
    }
}

type Subject = Cannon;
type Event = CannonEvent;

fn start(world: &mut World) -> Cannon {
    let mut machine = Cannon::new();
    machine.start(world);
    machine
}

fn leaves(machine: &Cannon) -> [usize; 1] {
    [machine.id() as usize]
}
