//! Mistakes that show only in the machine as a whole.
//!
//! Rows that already have an error are left out, so that one mistake gives one diagnostic.

mod cycles;
mod fields;
mod hidden;
mod interrupts;
mod lints;
mod saves;
mod scripts;

use crate::diagnostics::Diagnostics;
use crate::model::Row;
use crate::plan::{Part, Plan, Shift};
use crate::rust::text;
use crate::syntax::Trigger;

pub fn machine<'m>(plan: &'m Plan<'m>, errors: &mut Diagnostics) {
    let machine = plan.machine;
    fields::check(plan, errors);
    let hidden = hidden::check(machine, errors);
    cycles::check(machine, errors);
    float_clock(plan, errors);
    saves::check(plan, errors);
    scripts::check(plan, errors);
    if machine.is_whole {
        lints::check(plan, &hidden, errors);
    }
}

/// A row as another's message quotes it, with its long parts left out.
fn quoted(row: &Row) -> String {
    let short = |code| {
        Some(text::line(code))
            .filter(|text| text.chars().count() <= 24)
            .unwrap_or("..".to_owned())
    };
    let guard = row
        .guard
        .map(|guard| format!(" if {}", short(guard)))
        .unwrap_or_default();
    let stretch = match row.trigger {
        Trigger::For(time) => format!(" for {}", short(time)),
        _ => String::new(),
    };
    format!(
        "{}{guard}{stretch} => {}",
        text::line(row.head),
        short(row.body.tokens)
    )
}

/// The parts that move whichever states are active. Where more moves, it ends in the same leaves.
fn sure_parts(shift: Shift) -> Vec<Part> {
    match shift {
        Shift::Part(part) => vec![part],
        Shift::IfActive { then, .. } => sure_parts(*then),
        Shift::Each(shifts) => shifts.into_iter().flat_map(sure_parts).collect(),
    }
}

fn float_clock(plan: &Plan, errors: &mut Diagnostics) {
    let derives = &plan.machine.syntax.attrs.derives;
    let mut names = derives.iter().filter_map(|path| path.last());
    let is_ruled_out = |word| plan.slots.rules_out(word);
    if let Some(name) = names.find(|name| name.word().is_some_and(is_ruled_out)) {
        let wrong = format!("a machine with a float clock can't be `{}`", name.tree);
        let help = "count frames with `#[fsm(time = u32)]`, or use `time = Duration`";
        errors.error(name, wrong, help);
    }
}
