//! How much room the queues and the stack have.

use std::collections::{HashMap, HashSet};

use crate::calls::raises;
use crate::model::{Hook, Machine, Row, Scope, StateId, Tree};
use crate::syntax::{HookKind, Op};

const LEAST_BY_DEFAULT: usize = 4;

pub fn in_stack(machine: &Machine) -> usize {
    (machine.options().stack).map_or(LEAST_BY_DEFAULT, |room| room as usize)
}

/// By default a step may raise all that it can while the events of an update are still waiting.
pub fn in_queues(machine: &Machine) -> usize {
    if let Some(room) = machine.options().queue {
        return room as usize;
    }
    let of_a_step = raised_by_rows(machine) + raised_by_a_transition(machine);
    LEAST_BY_DEFAULT.max(raised_by_hooks(HookKind::Update, machine) + of_a_step)
}

/// The most regions that can each hold a copy of one deferred event. The whole machine counts as one.
pub fn copies_of_an_event(machine: &Machine) -> usize {
    // `None` stands for `+ _`.
    let mut owners: HashMap<Option<&str>, HashSet<Scope>> = HashMap::new();
    for row in machine.rows.iter().filter(|row| row.body.defer.is_some()) {
        let regions = (row.alternatives.iter()).map(|it| machine.tree[it.state?].region);
        for pattern in row.trigger.event_patterns() {
            let event = pattern.name.map(|name| name.text);
            owners.entry(event).or_default().extend(regions.clone());
        }
    }
    let of_any = owners.get(&None).cloned().unwrap_or_default();
    let copies = owners.values().map(|own| own.union(&of_any).count());
    copies.max().unwrap_or(1)
}

fn raised_by(hook: Option<&Hook>) -> usize {
    hook.map_or(0, |hook| raises(hook.code()))
}

fn raised_by_hooks(kind: HookKind, machine: &Machine) -> usize {
    let (tree, by_any) = (&machine.tree, raised_by(machine.on_every(kind)));
    let by_state = |state: StateId| raised_by(tree[state].hook(kind)) + by_any;
    most_at_once(None, tree, &|scope| scope.map_or(0, by_state))
}

fn raised_by_a_transition(machine: &Machine) -> usize {
    let by = |kind| raised_by_hooks(kind, machine);
    let mut targets = machine.rows.iter().flat_map(Row::known_targets);
    let paths_left = match targets.any(|target| target.op == Op::Reset) {
        true => 1 + in_stack(machine),
        false => 1,
    };
    (paths_left * by(HookKind::Exit)).max(by(HookKind::Pause))
        + by(HookKind::Enter).max(by(HookKind::Resume))
        + machine.tree.lanes.len() * raised_by(machine.on_transition.as_ref())
}

/// What the rows of one state can raise in a poll, or for an event.
#[derive(Clone, Copy, Default)]
struct Raised {
    /// By the code after which more rows are tried.
    on_the_way: usize,
    /// By the body that ends the search.
    at_the_end: usize,
}

/// With the script that may follow a poll, and the hook that may follow an event.
fn raised_by_rows(machine: &Machine) -> usize {
    let tree = &machine.tree;
    let mut by_state: HashMap<(Scope, bool), Raised> = HashMap::new();
    for row in &machine.rows {
        let head: usize = (row.trigger.time().into_iter().chain(row.guard))
            .map(raises)
            .sum();
        let body = raises(row.body.tokens);
        for source in &row.alternatives {
            let raised = by_state.entry((source.state, row.is_polled())).or_default();
            let goes_on = row.is_polled() && row.can_stay();
            raised.on_the_way += head + if goes_on { body } else { 0 };
            raised.at_the_end = raised.at_the_end.max(if goes_on { 0 } else { body });
        }
    }
    let by_rows = |scope, is_polled| {
        let raised = by_state.get(&(scope, is_polled));
        raised.map_or(0, |it| it.on_the_way + it.at_the_end)
    };
    let scripts = tree.states.iter().filter_map(|it| it.script.as_ref());
    let by_a_script = scripts.map(|(script, _)| raises(script.code())).max();
    let in_a_poll = most_at_once(None, tree, &|it| by_rows(it, true)) + by_a_script.unwrap_or(0);
    let for_an_event = most_at_once(None, tree, &|it| by_rows(it, false));
    in_a_poll.max(for_an_event + raised_by(machine.on_unhandled.as_ref()))
}

/// The largest sum of `count` over a scope and the states in it that can be active together.
fn most_at_once(scope: Scope, tree: &Tree, count: &dyn Fn(Scope) -> usize) -> usize {
    let children = tree.children_in(scope).iter();
    let children = children.map(|child| most_at_once(Some(*child), tree, count));
    count(scope)
        + match tree.has_regions_in(scope) {
            true => children.sum(),
            false => children.max().unwrap_or(0),
        }
}
