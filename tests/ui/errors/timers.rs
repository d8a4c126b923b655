//! Mistakes in `for`, `once`, `retry` and `fsm.since`.

use fsm_runtime::fsm;

fsm! {
    context seen: bool;
    states { Idle, Watching }
    events { Jump, Dash, Duck }
    transitions {
        Idle for 3.0 => Watching,
        Idle + Jump if *seen for 3.0 => Watching,
        Watching after 1.0 if *seen for 3.0 => Idle,
        Watching if !*seen for => Idle,
        Idle + Jump => defer(0.1, retry),
        Idle + Dash => defer(0.1, 3),
        Idle + Duck if fsm.since(seen) > 1.0 => Watching,
        Watching + Duck if fsm.since(Idel) > 1.0 => Idle,
        Watching + Dash if fsm.is(Wathcing) => Idle,
        Idle after once => Watching,
        Idle after once.0 => Watching,
        #[fsm(allow(partly_done))]
        Idle done => Watching,
    }
}

fn main() {
    Machine::new().tick(0.1, &mut true);
}
