//! How fast the explorer plays the example's boss, and how much it keeps.
//!
//! Run it with `cargo bench --features explore --bench explore`.

use std::time::Instant;

#[allow(dead_code, unused_imports)]
#[path = "../examples/boss.rs"]
mod boss;

fn main() {
    // The quickest of several, as the machine may be busy.
    let seconds = (0..5).map(|_| {
        let began = Instant::now();
        let _ = boss::explored::whole_fight();
        began.elapsed().as_secs_f64()
    });
    let seconds = seconds.fold(f64::INFINITY, f64::min);

    let mut found = None;
    let memory = allocation_counter::measure(|| found = Some(boss::explored::whole_fight()));
    let found = found.expect("it has run");
    assert!(found.is_ok() && found.is_exhaustive(), "{found}");
    println!(
        "{} situations, {} moves",
        found.situations(),
        found.moves_tried()
    );
    println!("{:.0} moves a second", found.moves_tried() as f64 / seconds);
    println!(
        "{} bytes for each situation, at the peak",
        memory.bytes_max / found.situations() as u64
    );
}
