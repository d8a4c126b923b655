// The plane of `examples/enemy_plane.rs`, which here logs to its context.

fsm_runtime::fsm! {
    EXAMPLE

    on transition(from, to) { enemy.log(from as u32, to as u32) }
    on unhandled(event) { enemy.handle(event) }
}

type Subject = Plane;

fn start(world: &mut World) -> Plane {
    let mut machine = Plane::new();
    machine.start(world);
    machine
}

fn leaves(machine: &Plane) -> [usize; 1] {
    [machine.id() as usize]
}
