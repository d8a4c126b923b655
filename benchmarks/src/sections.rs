//! The measurements of running code, and their targets.

use std::fmt::Write;

use anyhow::Result;

use crate::contender::{Contenders, EVENTS, OURS};
use crate::table::{Table, Target};
use crate::timing::time;
use crate::work::crowd::{Crowd, TICK_ALL, UNOPTIMISED, heavy, light};
use crate::work::{self, STATIG, each, farm};

const MACHINES: usize = 100_000;

pub fn instructions(report: &mut String) -> Result<()> {
    for work in work::counted() {
        writeln!(report, "{}", work.count()?)?;
    }
    Ok(())
}

pub fn unoptimised_crowd(report: &mut String) -> Result<()> {
    Ok(writeln!(report, "{}", UNOPTIMISED.count()?)?)
}

pub fn send_times(report: &mut String) -> Result<()> {
    for work in work::senders() {
        let table = Table::new(work.title, "ns per event");
        writeln!(report, "{}", time(table, (work.contenders)(), EVENTS)?)?;
    }
    Ok(())
}

pub fn send_each(report: &mut String) -> Result<()> {
    let table = Table::new("An event each for 100,000 cannons", "ns per machine").target(Target {
        contender: each::SEND_EACH,
        ratio: 0.32,
        baselines: &[each::TABLE],
    });
    writeln!(
        report,
        "{}",
        time(table, each::contenders(MACHINES), MACHINES)?
    )?;
    Ok(())
}

pub fn crowd(report: &mut String) -> Result<()> {
    let against_statig = Target {
        contender: TICK_ALL,
        ratio: 0.35,
        baselines: &[STATIG],
    };
    let table = |title| Table::new(title, "ns per agent");
    let mut run = |table, contenders: fn(Crowd) -> Contenders, crowd: Crowd| {
        let table = time(table, contenders(crowd), crowd.size)?;
        Ok(writeln!(report, "{table}")?)
    };

    run(
        table("100,000 agents in five states").target(against_statig),
        light::contenders,
        Crowd::mixed(MACHINES),
    )?;
    run(
        table("100,000 agents in one state"),
        light::contenders,
        Crowd::uniform(MACHINES),
    )?;
    run(
        table("1,000,000 agents in five states"),
        light::contenders,
        Crowd::mixed(1_000_000),
    )?;
    run(
        table("100,000 agents in five states, with heavy updates"),
        heavy::contenders,
        Crowd::mixed(MACHINES),
    )
}

pub fn farm(report: &mut String) -> Result<()> {
    let table = Table::new("A frame for 100,000 crops", "ns per crop").target(Target {
        contender: farm::HEAP,
        ratio: 1.0 / 20.0,
        baselines: &[TICK_ALL],
    });
    let table = time(table, farm::contenders(MACHINES), MACHINES)?;
    Ok(writeln!(report, "{table}")?)
}

pub fn memory(report: &mut String) -> Result<()> {
    let mut sizes = Table::new("The size of an agent's machine", "bytes");
    for (name, size) in light::SIZES {
        sizes.add(name, size as f64);
    }
    writeln!(report, "{sizes}")?;

    let counted = work::counted().into_iter().map(|work| (work.contenders)());
    let batches = [
        each::contenders(MACHINES),
        light::contenders(Crowd::mixed(MACHINES)),
    ];
    let all = counted.chain(batches).flatten();
    let allocations: u64 = all
        .filter(|contender| contender.name().starts_with(OURS))
        .map(|mut contender| allocation_counter::measure(|| contender.run()).count_total)
        .sum();
    let verdict = if allocations == 0 { "met" } else { "MISSED" };
    writeln!(
        report,
        "{OURS} allocated {allocations} times in all its work; the target is 0: {verdict}"
    )?;
    Ok(())
}
