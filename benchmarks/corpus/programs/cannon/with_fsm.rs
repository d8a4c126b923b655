// The machine of `examples/cannon.rs`.

fsm_runtime::fsm! {
    EXAMPLE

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
