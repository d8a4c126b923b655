//! Measures `fsm!` beside hand-written code and its peers, and prints each ratio beside its target.
//!
//! `cargo run --release` runs every section; name sections to run only those. Without
//! `--release` it measures the unoptimised batch ticks.

mod builds;
mod callgrind;
mod contender;
mod sections;
mod table;
mod timing;
mod work;

use anyhow::{Result, bail};

type Section = (&'static str, fn(&mut String) -> Result<()>);

/// The builds come first, as a child's peak memory counts from ours, which the crowds raise.
const SECTIONS: &[Section] = &[
    ("check", builds::check_after_edit),
    ("cold", builds::cold_build),
    ("large", builds::large_machines),
    ("saves", builds::saves),
    ("growth", builds::growth),
    ("diagrams", builds::diagrams),
    ("instructions", sections::instructions),
    ("send", sections::send_times),
    ("send_each", sections::send_each),
    ("crowd", sections::crowd),
    ("farm", sections::farm),
    ("memory", sections::memory),
];
const UNOPTIMISED_SECTIONS: &[Section] = &[("crowd", sections::unoptimised_crowd)];

fn main() -> Result<()> {
    if callgrind::serve(&work::counted()) && callgrind::serve(&[work::crowd::UNOPTIMISED]) {
        return Ok(());
    }

    let sections = match cfg!(debug_assertions) {
        true => UNOPTIMISED_SECTIONS,
        false => SECTIONS,
    };
    let names: Vec<_> = sections.iter().map(|&(name, _)| name).collect();
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("no section `{unknown}`; there are: {}", names.join(", "));
    }
    // Printed last, apart from criterion's own output, and even if a later section fails.
    let mut report = String::new();
    let is_chosen = |name| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name);
    let mut sections = sections.iter().filter(|(name, _)| is_chosen(*name));
    let result = sections.try_for_each(|(name, run)| {
        eprintln!("Measuring `{name}`");
        run(&mut report)
    });
    print!("{report}");
    result
}
