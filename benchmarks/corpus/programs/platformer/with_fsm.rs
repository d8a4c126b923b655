// The machine of `examples/platformer.rs`, which here logs to its context.

fsm_runtime::fsm! {
    EXAMPLE

    on transition(from, to) { body.log(from as u32, to as u32) }
}

type Subject = Hero;
use HeroEvent as Event;

fn start(world: &mut World) -> Hero {
    let mut machine = Hero::new();
    machine.start(world);
    machine
}

fn leaves(machine: &Hero) -> [usize; 1] {
    [machine.id() as usize]
}
