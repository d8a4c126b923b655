//! Mistakes in the parameters of a machine.

use fsm_runtime::fsm;

fsm! {
    machine Order<T: Default, 'a, T>;
    states { A { item: T = T::default(), name: &'a str = "", other: &'b str = "" } }
    transitions {}
}

fsm! {
    machine Bounds<T: 3, 4> where T;
    states { A { item: Option<T> = None } }
    transitions {}
}

fsm! {
    machine Open<T: Clone;
    error Fault<'a>;
    states { A { item: Option<T> = None } }
    transitions {}
}

fn main() {
    let _ = Order::<u8>::new();
    let _ = Bounds::<u8>::new();
    let _ = Open::<u8>::new();
}
