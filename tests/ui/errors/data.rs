//! Mistakes in `move`, in `pub` fields, and in parents without defaults.

use fsm_runtime::fsm;

fsm! {
    machine Moves;
    states {
        Idle,
        Online { link: u32, states { Lobby { name: u32 = 0 }, Room { seat: u32, spare: u32 = 0 } } },
    }
    events { A, B, C, D, E, F, G }
    transitions {
        Idle + A => Online { link: 1 },
        Lobby + A => Room { seat: move link },
        Lobby + B => push((Online { link: 1 }, Room { seat: move name })),
        Lobby + C => Room { seat: move name, spare: move name },
        Lobby + D => Room { seat: move nane },
        Lobby + E => Room { seat: move name.clone() },
        Lobby + F => Room { move seat: name },
        _ + G => Online { move link },
    }
}

fsm! {
    machine Parents;
    states { Idle, Online { link: u32, states { Lobby, Room } } }
    events { Dial, Join }
    transitions {
        Idle + Dial => Online { link: 1 },
        Idle + Join => Room,
    }
}

fsm! {
    #[fsm(clock)]
    machine Public;
    #[fsm(id = 3)]
    states {
        A { pub tick: u32 = 0, pub hp: u32 = 0, pub hp_mut: u32 = 0, pub(nobody) x: u8 = 0, pub enter {} },
        B { pub hp: u8 = 0 },
    }
    transitions {}
}

fn main() {
    Moves::new().send(MovesEvent::A);
    Parents::new().send(ParentsEvent::Dial);
    assert_eq!(Public::new().hp(), Some(&0));
}
