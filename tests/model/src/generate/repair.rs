//! Mends what the macro would rightly refuse in random rows.

use crate::spec::*;

/// Errs towards removing: it takes every unguarded row but a timer to hide all that it covers.
pub fn remove_hidden_rows(spec: &mut Spec) {
    let configurations = configurations(spec, None);
    let is_possible = |it: &Alternative| configurations.iter().any(|active| can_match(it, active));
    spec.rows.retain(|row| row.source.iter().all(is_possible));

    let mut visible = vec![false; spec.rows.len()];
    for active in &configurations {
        let mut taken: Vec<(Occasion, Option<StateIndex>)> = Vec::new();
        for index in spec.row_order() {
            let row = &spec.rows[index];
            let (wants, takes) = occasions(&row.trigger, spec.event_kinds);
            for alternative in row.source.iter().filter(|it| can_match(it, active)) {
                let own = alternative.own_state();
                let is_apart = |other| own.zip(other).is_some_and(|(a, b)| spec.parallel(a, b));
                let is_free = |want: &_| (taken.iter()).all(|(it, by)| it != want || is_apart(*by));
                visible[index] |= wants.iter().any(is_free);
                if row.guard.is_none() {
                    // A polled transition ends the poll for every region.
                    let by = own.filter(|_| matches!(row.trigger, Trigger::Event(_)));
                    taken.extend(takes.iter().map(|&take| (take, by)));
                }
            }
        }
    }
    let mut visible = visible.into_iter();
    spec.rows.retain(|_| visible.next() == Some(true));
}

fn can_match(alternative: &Alternative, active: &[StateIndex]) -> bool {
    (alternative.required()).all(|it| active.contains(&it.state))
        && (alternative.excluded()).all(|it| it.field.is_some() || !active.contains(&it.state))
}

/// Every set of states that can be active inside the parent.
fn configurations(spec: &Spec, parent: Option<StateIndex>) -> Vec<Vec<StateIndex>> {
    let of_children = spec.children(parent).map(|child| {
        let mut sets = configurations(spec, Some(child));
        sets.iter_mut().for_each(|set| set.push(child));
        sets
    });
    let combined = of_children.reduce(|earlier, later| {
        if !spec.children_are_regions(parent) {
            return [earlier, later].concat();
        }
        let with_later =
            |first: &Vec<_>| Vec::from_iter(later.iter().map(|it| [&first[..], it].concat()));
        earlier.iter().flat_map(with_later).collect()
    });
    combined.unwrap_or(vec![Vec::new()])
}

#[derive(Clone, Copy, PartialEq)]
enum Occasion {
    Event(usize),
    Done,
    Failure,
    Poll,
}

/// When a row with this trigger can fire, and what it keeps from later rows if it has no guard.
fn occasions(trigger: &Trigger, event_kinds: usize) -> (Vec<Occasion>, Vec<Occasion>) {
    match trigger {
        Trigger::Event(pattern) => {
            let can_match = |&kind: &usize| (0..3).any(|tag| pattern.matches(Event { kind, tag }));
            let kinds = (0..event_kinds).filter(can_match);
            let events: Vec<_> = kinds.map(Occasion::Event).collect();
            (events.clone(), events)
        }
        Trigger::Failed(_) => (vec![Occasion::Failure], vec![Occasion::Failure]),
        Trigger::Done => (vec![Occasion::Done], vec![Occasion::Done]),
        Trigger::After(_) | Trigger::AfterOnce(_) | Trigger::For(_) => {
            (vec![Occasion::Poll], vec![])
        }
        Trigger::None => (vec![Occasion::Poll], vec![Occasion::Poll, Occasion::Done]),
    }
}

/// `pop` and `reset` need a `push`.
pub fn remove_idle_stack_rows(spec: &mut Spec) {
    if !spec.pushes() {
        (spec.rows).retain(|row| !row.targets().any(Target::uses_stack));
    }
}

pub fn add_needed_defaults(spec: &mut Spec) {
    let mut needy = spec.descendants_towards(None, &[]);
    let is_first_child = |&leaf: &usize| leaf == 0 || spec.states[leaf].parent == Some(leaf - 1);
    needy.extend((spec.leaves()).filter(|leaf| is_first_child(leaf) || spec.is_region(*leaf)));
    for row in &spec.rows {
        for target in row.targets() {
            let sets = |state| {
                (target.places().iter()).any(|it| it.state == state && it.cargo().is_some())
            };
            let entered = may_enter(spec, &row.source, target);
            needy.extend(entered.into_iter().filter(|&state| !sets(state)));
        }
    }
    for state in needy {
        if let Some(cargo) = &mut spec.states[state].cargo {
            cargo.default.get_or_insert(0);
        }
    }
}

/// All the states that the target enters from somewhere in the source, and perhaps a few more.
pub fn may_enter(spec: &Spec, source: &[Alternative], target: &Target) -> Vec<StateIndex> {
    let named = target.named();
    let mut entered = Vec::new();
    if matches!(target, Target::Push(_) | Target::Reset(_)) {
        entered = spec.descendants_towards(None, &named);
    }
    for place in target.places() {
        let is_kept = |&state: &StateIndex| {
            let holds = |it: &Alternative| it.required().any(|it| spec.contains(state, it.state));
            !named.contains(&state) && (spec.is_region(state) || source.iter().all(holds))
        };
        let root = spec.path(place.state).into_iter().find(|it| !is_kept(it));
        entered.extend(root);
        entered.extend(spec.descendants_towards(root, &named));
        if place.remembers() {
            entered.extend((0..spec.states.len()).filter(|&it| spec.contains(place.state, it)));
        }
    }
    entered
}
