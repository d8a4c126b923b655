//! Mistakes that show only in the machine as a whole.
//!
//! Rows that already have an error are left out, so that one mistake gives one diagnostic.

mod cycles;
mod fields;
mod hidden;
mod lints;
mod saves;

use crate::diagnostics::Diagnostics;
use crate::plan::Plan;

pub fn machine<'m>(plan: &'m Plan<'m>, errors: &mut Diagnostics) {
    let machine = plan.machine;
    fields::check(plan, errors);
    hidden::check(machine, errors);
    cycles::check(machine, errors);
    float_clock(plan, errors);
    saves::check(plan, errors);
    if machine.is_whole {
        lints::check(machine, errors);
    }
}

fn float_clock(plan: &Plan, errors: &mut Diagnostics) {
    let mut derives = plan
        .machine
        .syntax
        .attrs
        .derives
        .iter()
        .filter_map(|path| path.last());
    let is_ruled_out = |word| plan.slots.rules_out(word);
    if let Some(name) = derives.find(|name| name.word().is_some_and(is_ruled_out)) {
        let wrong = format!("a machine with a float clock can't be `{}`", name.tree);
        errors.error(
            name,
            wrong,
            "count frames with `#[fsm(time = u32)]`, or use `time = Duration`",
        );
    }
}
