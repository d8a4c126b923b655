fsm! {
    machine Guard;
    context body: Body;
    states {
        Patrol,
        Combat {
            target: u32 = 0,
            exit { body.sheathe() }
            states { Chase, Attack { enter { body.swing(*target) } } }
        },
    }
    events { Noise(u32), Close, Lost }
    transitions {
        Patrol + Noise(target) => Combat { target },
        Chase + Close => Attack,
        Combat + Lost => Patrol,
    }
}
