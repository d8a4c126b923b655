//! Every mistake shows in one build, in source order, and the generated types still work.

use fsm_runtime::fsm;

fsm! {
    machine Guard;
    context hp: u32;
    states { Patrol, Chase { target: u32 }, Dead }
    events { Hit(u32), Noise { from: u32 }, Calm }
    transitions {
        Partol + Noise { from } => Chase { target: from },
        Patrol + Nose { from } => Chase { target: from },
        Chase + Calm => Patrl,
        Chase { traget } if *traget == 0 => Patrol,
        Patrol + Hit(n) => Chase { tagret: n },
        !Daed + Hit(n) => if n > *hp { Ded } else { *hp -= n },
        Dead + Calm => Limbo,
        Dead + Resurrect => Patrol,
        Dead + Noise => respawn,
        Dead + other => drop(other),
    }
}

fn main() {
    let mut guard = Guard::new();
    guard.send(GuardEvent::Calm, &mut 3);
    guard.tick(0.1, &mut 3);
    assert!(guard.is(GuardStateId::Patrol));
    assert_ne!(guard.state(), &GuardState::Chase { target: 1 });
}
