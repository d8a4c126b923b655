//! Fields that could be left without a value.

use crate::diagnostics::Diagnostics;
use crate::model::{Alternative, Place, StateId, Target, Tree};
use crate::plan::{Part, Plan, Shift};
use crate::rust::text;
use crate::syntax::{self, Entry, Op};

const ENTERED_BY: &str = "is entered by";

pub fn check(plan: &Plan, errors: &mut Diagnostics) {
    let (machine, tree) = (plan.machine, &plan.machine.tree);
    if tree
        .states
        .iter()
        .all(|state| state.required_field().is_none())
    {
        return;
    }
    let reasons = reasons_for_defaults(plan);
    for (state, reason) in tree.states.iter().zip(&reasons) {
        let Some(reason) = reason else { continue };
        for field in state.fields.iter().filter(|field| field.lacks_default()) {
            let wrong = format!(
                "`{}` needs a default, because `{}` {reason}",
                field.name, state.name
            );
            let mut help = format!("write `{}: {} = ..`", field.name, text::line(field.ty));
            if reason.starts_with(ENTERED_BY) && !state.is_leaf() {
                help += &format!(
                    ", or make that row's target a tuple: `({} {{ {}: .. }}, ..)`",
                    state.name, field.name
                );
            }
            errors.error(field.name, wrong, help);
        }
    }
    for row in &machine.rows {
        for (syntax, target) in row.body.targets.iter().zip(&row.targets) {
            let states = target.iter().flat_map(|target| target.states());
            // Where a default is needed anyway, adding it mends the target too.
            for (state, place) in states
                .zip(&syntax.places)
                .filter(|(it, _)| reasons[*it].is_none())
            {
                missing_fields(place, state, tree, errors);
            }
        }
    }
}

/// For each state, why it can be entered without a row giving its fields.
fn reasons_for_defaults(plan: &Plan) -> Vec<Option<String>> {
    let tree = &plan.machine.tree;
    let mut reasons = vec![None; tree.states.len()];
    let mut note = |state: StateId, reason: &dyn Fn() -> String| {
        if tree[state].required_field().is_some() {
            reasons[state].get_or_insert_with(reason);
        }
    };
    for leaf in &tree.leaves {
        match tree[*leaf].parent.map(|parent| tree[parent].name) {
            _ if !tree.initial_children(tree[*leaf].parent).contains(leaf) => {}
            Some(parent) if tree.is_region(*leaf) => {
                note(*leaf, &|| format!("is a region of `{parent}`"))
            }
            Some(parent) => note(*leaf, &|| format!("is the first child of `{parent}`")),
            None => note(*leaf, &|| "is the initial state".to_owned()),
        }
    }
    for state in Part::whole(None, &[], tree).entered {
        note(state, &|| "is active at the start".to_owned());
    }
    let arms = plan
        .events
        .iter()
        .chain(plan.polls.passes())
        .flat_map(|pass| &pass.arms);
    for arm in arms {
        for id in arm.destinations.iter().flatten() {
            let target = &plan.destinations[*id].target;
            let parts =
                (arm.cases.iter()).flat_map(|(source, _)| possible_parts(target, source, tree));
            for state in parts.flat_map(|part| part.entered) {
                if target.states().all(|named| named != state) {
                    note(state, &|| {
                        format!(
                            "{ENTERED_BY} `{}`, which doesn't name it",
                            text::line(arm.row.head)
                        )
                    });
                }
            }
            for place in &target.places {
                for state in restorable(*place, tree) {
                    note(state, &|| {
                        format!(
                            "can be restored by the history of `{}`",
                            tree[place.state].name
                        )
                    });
                }
            }
        }
    }
    reasons
}

/// Leaves out those that are moved only if a state is inactive that the conditions make active.
fn possible_parts(target: &Target, source: &Alternative, tree: &Tree) -> Vec<Part> {
    let is_kept = |top: &StateId| {
        let mut required = source.conditions.iter().filter(|it| !it.is_negated);
        target.op == Op::Goto
            && target.states().all(|named| named != *top)
            && required.any(|it| tree.implies(Some(it.state), *top))
    };
    let mut parts = Shift::new(target, source.state, tree).into_parts();
    parts.retain(|part| !part.entered.first().is_some_and(is_kept));
    parts
}

fn restorable(Place { state, entry }: Place, tree: &Tree) -> Vec<StateId> {
    let through = |child: &StateId| {
        let (parent, state, entry) = (Some(state), *child, Entry::Initial);
        Part::whole(parent, &[Place { state, entry }], tree).entered
    };
    match entry {
        Entry::Initial => Vec::new(),
        Entry::History => std::iter::once(state)
            .chain(tree[state].children.iter().flat_map(through))
            .collect(),
        Entry::DeepHistory => (state..=tree.last_inside(state)).collect(),
    }
}

fn missing_fields(target: &syntax::Place, state: StateId, tree: &Tree, errors: &mut Diagnostics) {
    let state = &tree[state];
    let is_given = |name: &str| target.fields.iter().any(|field| field.name.text == name);
    let has_stray = target
        .fields
        .iter()
        .any(|field| state.field(field.name.text).is_none());
    let missing: Vec<_> = (state.fields.iter())
        .filter(|field| field.lacks_default() && !is_given(field.name.text))
        .map(|field| field.name)
        .collect();
    if let (name, Some(first), false) = (target.state, missing.first(), has_stray) {
        let wrong = format!("`{name}` needs a value for {}", text::list(&missing, "and"));
        let help =
            format!("write `{name} {{ {first}: .. }}`, or give the field a default in `states`");
        errors.error(name, wrong, help);
    }
}
