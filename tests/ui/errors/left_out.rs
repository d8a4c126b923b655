//! A word or a sign that is left out costs one error, and the rest of the machine still counts.

use fsm_runtime::fsm;

fsm! {
    Keywords;
    count: u32;
    states { A, B }
    { Go }
    { A + Go => { *count += 1; B } }
}

fsm! {
    machine Semicolons;
    context count: u32;
    states { A, B }
    events { Hit { damage: u32, from: u8 }, Go }
    transitions {
        A + Go => {
            *count += 1
            if *count > 2 { B }
        }
        B + Hit { damage from } => A,
        A + Hit { , from: 1 } => B,
    }
}

fsm! {
    machine BrokenRows;
    states { A, B }
    events { Go }
    transitions {
        A 1.0 => B,
        B Go => push(A),
    }
}

fn main() {
    Keywords::new().send(KeywordsEvent::Go, &mut 0);
    let broken = BrokenRows::new();
    println!("{} {}", broken.elapsed(), broken.suspended().len());
}
