//! Machines that can't be saved as they are declared.

use crate::diagnostics::Diagnostics;
use crate::model::{Machine, StateId, Tree};
use crate::plan::Plan;
use crate::rust::token::{self, Token};
use crate::syntax::Code;

pub fn check(plan: &Plan, errors: &mut Diagnostics) {
    let machine = plan.machine;
    derived_saves(machine, errors);
    reloads(machine, errors);
    if machine.saves {
        references(plan, errors);
    }
}

fn derived_saves(machine: &Machine, errors: &mut Diagnostics) {
    if let Some(derive) = machine
        .syntax
        .attrs
        .derives
        .iter()
        .find(|path| machine.is_stray_serde_derive(path))
    {
        let help =
            "write `#[fsm(serde)]` instead, and turn on the `serde` feature of `fsm-runtime`";
        errors.error(*derive, "a machine isn't saved by a derive", help);
    }
}

fn reloads(machine: &Machine, errors: &mut Diagnostics) {
    let tree = &machine.tree;
    for (&state, &target) in &machine.reloads {
        let Some(name) = tree[state].attrs.options.reload_as else {
            continue;
        };
        if !machine.asks_for_saves() {
            let help = "write `#[fsm(serde)]` on the `machine` line";
            errors.error(name, "`reload_as` is for a machine that has saves", help);
        } else if tree.are_parallel(state, target) {
            let wrong = format!("`{name}` is in another region than `{}`", tree[state].name);
            errors.error(
                name,
                wrong,
                "name a state of the same region, or one around it",
            );
        }
        let mut entered = entered_anew(tree, state, target).into_iter();
        if let Some((owner, field)) = entered.find_map(|id| Some((id, tree[id].required_field()?)))
        {
            let (owner, field) = (tree[owner].name, field.name);
            let wrong = format!(
                "a save can't be reloaded as `{name}`, because `{field}` of `{owner}` has no default"
            );
            errors.error(
                name,
                wrong,
                "give the field a default, or name another state",
            );
        }
    }
}

/// The states that `reload_as` may begin.
fn entered_anew(tree: &Tree, state: StateId, target: StateId) -> Vec<StateId> {
    let stays = |outer: StateId| {
        let has_script = tree[outer].script.is_some();
        outer != target && tree.holds(outer, state) && !(outer == state && has_script)
    };
    let mut entered: Vec<_> = tree.outwards(target).take_while(|id| !stays(*id)).collect();
    let mut next = 0;
    while let Some(&parent) = entered.get(next) {
        let is_chosen = tree.is_inside(target, parent) && !tree[parent].has_regions;
        let first = tree.initial_children(Some(parent)).iter();
        entered.extend(first.filter(|child| !is_chosen && !tree.holds(**child, target)));
        next += 1;
    }
    entered
}

/// Serde would report these on the whole macro. With an attribute, the user has told it what to do.
fn references(plan: &Plan, errors: &mut Diagnostics) {
    let machine = plan.machine;
    let mut refuse = |ty: Code| {
        if let Some(at) = token::find(ty, "&") {
            let help = "own the data, as `String` or `Cow<'static, str>` does, or mark it `#[serde(skip)]`";
            errors.error(&ty[at], "a reference can't be loaded from a save", help);
        }
    };
    for state in &machine.tree.states {
        for field in &state.fields {
            if !field.attrs.has("serde") {
                refuse(field.ty);
            }
        }
    }
    for event in machine.events.iter().filter(|_| plan.slots.queues_events()) {
        let payload = event.payload.and_then(Token::inner).unwrap_or_default();
        let has_attr =
            event.attrs.has("serde") || token::any_deep(payload, &|token| token.is("serde"));
        if !has_attr {
            refuse(payload);
        }
    }
}
