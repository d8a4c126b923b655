//! `.await` without `async machine`, and `async` in the wrong place.

use fsm_runtime::fsm;

async fn load() -> bool {
    true
}

fsm! {
    machine Blocking;
    states { A { enter { load().await; } script { wait until load().await; } }, B }
    transitions { A if load().await => B }
}

fsm! {
    async machine Eager;
    states { A { async enter { load().await; } }, B }
    transitions { A if load().await => B }
}

fsm! {
    async states { A }
    transitions {}
}

fsm! {
    async pub machine Backwards;
    states { A }
    transitions {}
}

fn main() {}
