// The machine of `examples/soldier.rs`.

fsm_runtime::fsm! {
    EXAMPLE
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
