//! `done` rows whose state nothing finishes, or that seem to wait for more than they do.

use super::Warner;
use crate::calls::Calls;
use crate::model::{Leaves, Machine, Row, State, StateId};
use crate::rust::{text, token};
use crate::syntax::{LoopKind, Statement, Trigger};

pub fn never(rows: &[&Row], warner: &mut Warner) {
    let tree = &warner.machine.tree;
    let (parents, leaves) = finishing_states(warner.machine);
    for row in rows {
        let Trigger::Done(keyword) = *row.trigger else {
            continue;
        };
        let idle = row.alternatives.iter().filter(|source| match source.state {
            _ if warner.row_allows(row) => false,
            Some(state) if warner.state_allows(state) => false,
            Some(state) if !tree[state].is_leaf() => !parents[state],
            _ => !source.leaves.intersects(&leaves),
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
            _ => (
                format!("nothing calls `fsm.finish()` for {subject}"),
                "call it in one of that state's own hooks or rows",
            ),
        };
        warner.warn(keyword, wrong, help);
    }
}

/// `A & B done` reads as if it waited for `B`, which it could if `B` can finish.
pub fn partly(rows: &[&Row], warner: &mut Warner) {
    let tree = &warner.machine.tree;
    let (parents, leaves) = finishing_states(warner.machine);
    let can_finish = |state: StateId| match tree[state].is_leaf() {
        true => tree[state].leaves.intersects(&leaves),
        false => parents[state],
    };
    for row in rows {
        let Trigger::Done(keyword) = *row.trigger else {
            continue;
        };
        let ignored = row.alternatives.iter().find_map(|source| {
            let mut conditions = source.conditions.iter();
            let other = conditions.find(|it| !it.is_negated && can_finish(it.state))?;
            Some((source.name?, other.name))
        });
        if let Some((own, other)) = ignored.filter(|_| !warner.row_allows(row)) {
            let wrong = format!("this waits for `{own}` alone: `{other}` need only be active");
            let help =
                "to wait for both, give each a `done` row to a last state, and join on those";
            warner.warn(keyword, wrong, help);
        }
    }
}

/// For each parent whether some code finishes it, and the leaves that some code does.
fn finishing_states(machine: &Machine) -> (Vec<bool>, Leaves) {
    let tree = &machine.tree;
    let may_finish = |calls: Calls| calls.finish || calls.unknown;
    let (mut parents, mut leaves) = (vec![false; tree.states.len()], Leaves::default());
    let mut add = |state: Option<StateId>, own: &Leaves| match state {
        Some(state) if !tree[state].is_leaf() => parents[state] = true,
        _ => leaves.add(own),
    };
    for (id, state) in tree.states.iter().enumerate() {
        if script_may_end(state) || state.all_code().any(|hook| may_finish(hook.calls)) {
            add(Some(id), &state.leaves);
        }
    }
    for row in machine.rows.iter().filter(|row| may_finish(row.calls)) {
        for source in &row.alternatives {
            add(source.state, &source.leaves);
        }
    }
    if machine.on_hooks().any(|hook| may_finish(hook.calls)) {
        add(None, &tree.leaves_in(None));
    }
    (parents, leaves)
}

fn script_may_end(state: &State) -> bool {
    let is_endless = |statement: &Statement| {
        matches!(
            statement,
            Statement::Loop {
                kind: LoopKind::Always,
                ..
            }
        )
    };
    state.script.as_ref().is_some_and(|(script, body)| {
        !body.iter().any(is_endless)
            || token::any_deep(script.code(), &|word| word.is("break") || word.is("return"))
    })
}
