// The machine of `examples/menus.rs`.

fsm_runtime::fsm! {
    EXAMPLE
}

type Subject = Screens;
use ScreensEvent as Event;

fn start(world: &mut World) -> Screens {
    let mut machine = Screens::new();
    machine.start(world);
    machine
}

fn leaves(machine: &Screens) -> [usize; 1] {
    [machine.id() as usize]
}
