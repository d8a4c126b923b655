//! `done` rows whose state nothing finishes, and states that finish to no effect.

use super::Warner;
use crate::model::{Alternative, Row, StateId};
use crate::rust::text;
use crate::syntax::Trigger;

pub fn never(rows: &[&Row], warner: &mut Warner) {
    let tree = &warner.machine.tree;
    let finishing = &warner.machine.finishing;
    for row in rows {
        let Trigger::Done(keyword) = *row.trigger else {
            continue;
        };
        let idle = row.alternatives.iter().filter(|source| match source.state {
            _ if warner.row_allows(row) => false,
            Some(state) if warner.state_allows(state) => false,
            _ => source.join.others.is_empty() && !finishing.includes_own(source, tree),
        });
        let states: Vec<_> = idle
            .map(|source| source.state.map(|id| &tree[id]))
            .collect();
        let subject = match states[..] {
            [] => continue,
            [None, ..] => "any state of this row".to_owned(),
            _ => text::list(states.iter().flatten().map(|state| state.name), "or"),
        };
        let (wrong, help) = match states[..] {
            [Some(state)] if state.script.is_some() => (
                format!("the script of {subject} never ends"),
                "leave its `loop` with `break` or `return`",
            ),
            [Some(state)] if state.has_regions => {
                let endless = state
                    .children
                    .iter()
                    .filter(|it| !finishing.includes(**it, tree));
                let endless = text::list(endless.map(|it| tree[*it].name), "or");
                (
                    format!(
                        "{subject} finishes when all its regions have, and nothing finishes {endless}"
                    ),
                    "write `final` before the last state of each region",
                )
            }
            [Some(state)] if !state.is_leaf() => (
                format!("nothing finishes {subject}"),
                "write `final` before the child that ends it",
            ),
            _ => (
                format!("nothing finishes {subject}"),
                "call `fsm.finish()` in one of that state's own hooks or rows, or write `final` before it",
            ),
        };
        warner.warn(keyword, wrong, help);
    }
}

/// A state that finishes and then stays for ever was probably meant to finish its parent.
pub fn dead_ends(rows: &[&Row], warner: &mut Warner) {
    let tree = &warner.machine.tree;
    let finishing = &warner.machine.finishing;
    let mut has_way_on = vec![false; tree.states.len()];
    for row in rows {
        let is_done = matches!(row.trigger, Trigger::Done(_));
        for source in &row.alternatives {
            for named in named_by(source) {
                has_way_on[named] |= is_done;
                for state in tree.outwards(named) {
                    has_way_on[state] |= row.known_targets().any(|it| it.exits(state, tree));
                }
            }
            if is_done && source.state.is_none() {
                (tree.states_of(&source.leaves)).for_each(|leaf| has_way_on[leaf] = true);
            }
        }
    }
    for (id, state) in tree.states.iter().enumerate() {
        let is_one_of_several = tree.children_in(state.parent).len() > 1 && !tree.is_region(id);
        let is_meant = state.is_final || has_way_on[id] || warner.state_allows(id);
        if is_one_of_several && !is_meant && finishing.has_own_end(id, tree) {
            let name = state.name;
            let parent = state.parent.map_or("the machine".to_owned(), |it| {
                format!("`{}`", tree[it].name)
            });
            let help = format!(
                "write `final {name}` to finish {parent} with it, or add a row `{name} done => ..`"
            );
            warner.warn(
                name.token,
                format!("nothing follows when `{name}` finishes"),
                &help,
            );
        }
    }
}

fn named_by<'s>(source: &'s Alternative) -> impl Iterator<Item = StateId> + 's {
    let required = source.conditions.iter().filter(|it| !it.is_negated);
    source.state.into_iter().chain(required.map(|it| it.state))
}
