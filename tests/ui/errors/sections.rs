//! Sections that are misspelt, missing or out of place.

use fsm_runtime::fsm;

fsm! { machine Misspelt; state { A } transitions {} }
fsm! { machine NoRows; states { A } }
fsm! { machine NoStates; transitions { A after 1.0 => B } }
fsm! { machine Empty; states {} transitions {} }
fsm! { machine Order; events { Go } states { A } transitions { A + Go => A } }
fsm! { machine Colon; states { A } transitions: { A after 1.0 => A }, }
fsm! { machine Semicolon states { A } transitions {} }
fsm! { machine Nameless; context u32; states { A { enter { *hp += 1 } } } transitions {} }
fsm! { machine Visible; pub states { A } transitions {} }
fsm! { machine NoEvents; states { A } transitions { A + Go => A } }

fn main() {
    assert_eq!(Misspelt::new().id(), MisspeltState::A);
    assert_eq!(NoRows::new().id(), NoRowsState::A);
    let _ = (NoStates::new(), Empty::new(), Semicolon::new());
}
