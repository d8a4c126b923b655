// For a machine that is settled before each event.

const SETTLE: Option<fn(&mut Subject, &mut World) -> Answer> = Some(counted_settle);

#[unsafe(no_mangle)]
#[inline(never)]
fn counted_settle(machine: &mut Subject, world: &mut World) -> Answer {
    machine.settle(world).give()
}
