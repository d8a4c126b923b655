//! Types that a machine can't have, and derives that can't work.

use fsm_runtime::fsm;

#[derive(Debug)]
enum Input {
    Go,
}

fsm! {
    #[derive(serde::Serialize)]
    machine Saved;
    states { A { name: &str = "", action: Option<Vec<u8>>, enter { name.len(); } } }
    #[derive(Clone)]
    #[fsm(skip_derive(Clone, PartialEq))]
    events Input;
    transitions { A + Go => defer }
}

fsm! {
    machine Nameless;
    context Input;
    states { A }
    transitions {}
}

fn main() {
    Nameless::new().tick(0.1, &mut Input::Go);
}
