//! Things that are declared twice.

use fsm_runtime::fsm;

fsm! {
    #[fsm(limit = 4, limit = 8)]
    machine Door;
    context log: String;
    states {
        Shut {
            locked: bool = false,
            locked: bool = true,
            log: u8 = 0,
            enter { log.push('a') }
            enter { log.push('b') }
        },
        Open { states { Shut, Swinging } },
    }
    states { Broken }
    events { Push, Pull, Push }
    transitions {
        Shut { locked, locked } + Push => Broken,
        Shut + Pull => Shut { locked: true, locked: false },
    }
    transitions { Broken + Pull => Shut }
    on transition(from, to) { log.push_str(from.name()); log.push_str(to.name()) }
    on transition(from, to) {}
}

fn main() {
    Door::starting_in(DoorState::Broken).send(DoorEvent::Push, &mut String::new());
}
