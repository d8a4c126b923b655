//! Fields that could be left without a value.

use crate::diagnostics::Diagnostics;
use crate::model::{Machine, Row, StateId, Tree};
use crate::rust::text;
use crate::syntax::{self, Entry};

pub fn check(machine: &Machine, errors: &mut Diagnostics) {
    let tree = &machine.tree;
    let reasons = reasons_for_defaults(machine);
    for (state, reason) in tree.states.iter().zip(&reasons) {
        let Some(reason) = reason else { continue };
        for field in state.fields.iter().filter(|field| field.lacks_default()) {
            let wrong = format!(
                "`{}` needs a default, because `{}` {reason}",
                field.name, state.name
            );
            let help = format!("write `{}: {} = ..`", field.name, text::line(field.ty));
            errors.error(field.name, wrong, help);
        }
    }
    for row in &machine.rows {
        for (syntax, target) in row.syntax.body.targets.iter().zip(&row.targets) {
            // Where a default is needed anyway, adding it mends the target too.
            let state = target
                .and_then(|target| target.state)
                .filter(|state| reasons[*state].is_none());
            if let Some(state) = state {
                missing_fields(syntax, state, tree, errors);
            }
        }
    }
}

/// For each state, why it can be entered without being named.
fn reasons_for_defaults(machine: &Machine) -> Vec<Option<String>> {
    let tree = &machine.tree;
    let mut has_deep_history = vec![false; tree.states.len()];
    for target in machine.rows.iter().flat_map(Row::known_targets) {
        if let (Entry::DeepHistory, Some(state)) = (target.entry, target.state) {
            has_deep_history[state] = true;
        }
    }
    let reason = |id: StateId| {
        let state = &tree[id];
        if !state.is_leaf() {
            return Some("is entered along with any of its children".to_owned());
        }
        let Some(parent) = state.parent else {
            return (id == 0).then(|| "is the initial state".to_owned());
        };
        if tree[parent].children[0] == id {
            return Some(format!("is the first child of `{}`", tree[parent].name));
        }
        let remembers = |outer: &StateId| {
            has_deep_history[*outer]
                || *outer == parent && machine.layout.history_slot(parent).is_some()
        };
        let outer = tree.outwards(parent).find(remembers)?;
        Some(format!(
            "can be restored by the history of `{}`",
            tree[outer].name
        ))
    };
    (0..tree.states.len()).map(reason).collect()
}

fn missing_fields(target: &syntax::Target, state: StateId, tree: &Tree, errors: &mut Diagnostics) {
    let state = &tree[state];
    let is_given = |name: &str| target.fields().iter().any(|field| field.name.text == name);
    let has_stray = target
        .fields()
        .iter()
        .any(|field| state.field(field.name.text).is_none());
    let missing: Vec<_> = (state.fields.iter())
        .filter(|field| field.lacks_default() && !is_given(field.name.text))
        .map(|field| field.name)
        .collect();
    if let (Some(name), Some(first), false) = (target.state(), missing.first(), has_stray) {
        let wrong = format!("`{name}` needs a value for {}", text::list(&missing, "and"));
        let help =
            format!("write `{name} {{ {first}: .. }}`, or give the field a default in `states`");
        errors.error(name, wrong, help);
    }
}
