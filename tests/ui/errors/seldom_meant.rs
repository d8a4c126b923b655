//! Shapes that compile only with `#[fsm(allow(..))]`.

use fsm_runtime::fsm;

fsm! {
    machine Zombie;
    context hp: u32;
    states { Alive, Dying, Dead }
    transitions {
        _ if *hp == 0 => Dying,
        Dying after 1.0 => Dead,
    }
}

fsm! {
    machine Boss;
    states { Swing, Frozen, Reeling }
    events { Hit, Struck }
    transitions {
        Swing + Hit => push(Frozen),
        Frozen after 1.0 => pop,
        _ + Struck => Reeling,
        Reeling after 0.5 => Swing,
    }
}

fn main() {
    Zombie::new().tick(0.1, &mut 0);
    Boss::new().send(BossEvent::Hit);
}
