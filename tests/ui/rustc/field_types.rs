//! Fields whose types don't fit what the machine does with them.

use fsm_runtime::fsm;

#[derive(Debug, PartialEq)]
struct Socket;

fsm! {
    machine Link;
    states { Closed, Open { socket: Socket } }
    transitions { Closed after 1.0 => Open { socket: Socket } }
}

fsm! {
    machine Twice;
    regions { Legs, Arms }
    #[fsm(skip_derive(Clone))]
    events { Plug(Socket) }
    transitions {
        Legs + Plug(socket) => drop(socket),
        Arms + Plug(socket) => drop(socket),
    }
}

fsm! {
    #[fsm(accepts)]
    machine Asking;
    context gold: Vec<u32>;
    states { Shop { script { let price = 3; wait; println!("{price}"); } } }
    events { Buy }
    transitions { Shop + Buy if gold.pop().is_some() => {} }
}

fsm! {
    machine Unbound;
    states { Idle }
    events { Say(u32), Go }
    transitions { Idle + Say(_word) | Go => {} }
}

fn main() {}
