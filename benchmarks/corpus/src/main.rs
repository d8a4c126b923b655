//! Counts the instructions of the corpus, and prints each ratio beside its target.

use anyhow::{Result, ensure};
use fsm_corpus::{
    Case, Measured, Profile, Run, Workshop, cases, count, report, run_all, write_listing,
};

const USAGE: &str = "\
usage: fsm-corpus [--seed N] [--debug] [--listing] [NAME..]

  NAME       a machine, such as `flat-6`, or a family, such as `flat`; without any, all
  --seed N   draws other machines of the same shapes (default 1)
  --debug    counts unoptimised builds
  --listing  writes each program's disassembly, with how often each instruction ran";

fn main() -> Result<()> {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        println!("{USAGE}");
        return Ok(());
    }
    let seed = arguments.opt_value_from_str("--seed")?.unwrap_or(1);
    let profile = match arguments.contains("--debug") {
        true => Profile::Debug,
        false => Profile::Release,
    };
    let wants_listing = arguments.contains("--listing");
    let names = arguments.finish();
    let names: Vec<_> = names.iter().map(|name| name.to_string_lossy()).collect();

    let covers = |wanted: &str, name: &str| format!("{name}-").starts_with(&format!("{wanted}-"));
    let cases = cases(seed, |name| {
        names.is_empty() || names.iter().any(|wanted| covers(wanted, name))
    });
    for wanted in &names {
        let exists = cases.iter().any(|case| covers(wanted, &case.name));
        ensure!(exists, "there is no machine `{wanted}`\n\n{USAGE}");
    }

    let workshop = Workshop::new(seed, profile)?;
    workshop.build(&cases)?;
    let measured = cases.iter().map(|case| measure(&workshop, case));
    let measured = measured.filter_map(|one| one.inspect_err(|error| eprintln!("{error}")).ok());
    let measured: Vec<_> = measured.collect();
    print!("{}", report(&measured, profile));

    for case in cases.iter().filter(|_| wants_listing) {
        for contender in workshop.contenders(case) {
            let listing = write_listing(&workshop.binary(case, contender))?;
            let source = workshop.source(case, contender);
            println!("\n{}\n{}", source.display(), listing.display());
        }
    }
    ensure!(measured.len() == cases.len(), "some machines are left out");
    Ok(())
}

fn measure<'a>(workshop: &Workshop, case: &'a Case) -> Result<Measured<'a>> {
    let counted = |(by, run): (_, Run)| Ok((by, run, count(&workshop.binary(case, by))?));
    let runs = run_all(workshop, case)?.into_iter().map(counted);
    Ok(Measured {
        case,
        runs: runs.collect::<Result<_>>()?,
    })
}
