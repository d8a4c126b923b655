//! The syntax of other tools.

use fsm_runtime::fsm;

fsm! {
    context ready: bool;
    states { *Idle, Chase(u32), Flee Dead }
    events { Go(u32), Stop; Die }
    transitions {
        Idle + Go(target) -> Chase(target),
        Chase(_) + Stop = Idle,
        *Idle + Stop => Flee,
        Flee + Stop [is_ready] => Idle,
        Flee + Go / shout => Idle,
        Flee + Die => Dead
        Idle + Die => Dead;
        State::Dead + Stop => Idle,
        Dead + Event::Go => Idle,
        Dead + Die => State::Idle,
        Flee if *ready -> Dead,
        Dead || Flee after 1.0 => Idle,
    }
}

fn main() {
    Machine::new().send(Event::Die, &mut true);
}
