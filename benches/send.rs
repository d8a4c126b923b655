//! `send` on the cannon's graph beside a hand-written `match`.
//!
//! The code is that of the `benchmarks` package, which also measures the peers, crowds and builds.

#[path = "../benchmarks/src/callgrind.rs"]
mod callgrind;
#[path = "../benchmarks/src/contender.rs"]
mod contender;
#[path = "../benchmarks/src/work/cannon/duel.rs"]
mod duel;
#[path = "../benchmarks/src/table.rs"]
mod table;

use std::io;
use std::time::Instant;

use contender::{EVENTS, assert_agreement};
use table::Table;

fn main() -> io::Result<()> {
    if callgrind::serve(&[duel::WORK]) {
        return Ok(());
    }
    println!("{}", fastest_times());
    match duel::WORK.count() {
        Ok(instructions) => println!("{instructions}"),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            eprintln!("The target is in instructions, which were not counted: {error}");
        }
        Err(error) => return Err(error),
    }
    Ok(())
}

fn fastest_times() -> Table {
    let mut contenders = (duel::WORK.contenders)();
    assert_agreement(&mut contenders);
    let mut table = Table::new(duel::WORK.title, "ns per event");
    for contender in &mut contenders {
        let times = (0..100).map(|_| {
            let start = Instant::now();
            contender.run();
            start.elapsed().as_secs_f64()
        });
        let fastest = times.fold(f64::INFINITY, f64::min);
        table.add(contender.name(), fastest * 1e9 / EVENTS as f64);
    }
    table
}
