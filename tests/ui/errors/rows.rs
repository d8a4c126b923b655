//! Rows that don't follow the grammar.

use fsm_runtime::fsm;

fsm! {
    context ready: bool;
    states { A, B }
    events { Go, Stop }
    transitions {
        A Go => B,
        A afer 1.0 => B,
        A + Go after 1.0 => B,
        A if *ready after 1.0 => B,
        A after => B,
        A after if *ready => B,
        A if => B,
        A + => B,
        !A | B + Go => B,
        A & B + Go => B,
        (A, Go) => B,
        + Stop => A,
        B + Stop,
        B { 0 } + Go => A,
        B if *ready => A {}
        !A + Stop => A,
    }
}

fn main() {}
