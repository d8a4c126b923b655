//! What a machine stores, and where. It stores only what its declaration uses.

use super::row::Row;
use super::tree::{Level, StateId, Tree};
use crate::calls::Calls;
use crate::syntax::{self, Entry, HookKind, Op, Time, Trigger};

const DEFAULT_CAPACITY: u32 = 4;

pub struct Layout {
    /// The parents' levels, outermost first, and then the leaf's.
    pub levels: Vec<Slots>,
    pub data_slots: usize,
    pub clocks: usize,
    pub marks: usize,
    pub time: Time,
    /// Whether the first `enter` hooks have run.
    pub started: bool,
    /// The capacity of the queue of raised events.
    pub raised: Option<usize>,
    pub deferred: Option<usize>,
    /// Some `defer` has a time limit.
    pub deferrals_expire: bool,
    /// Zero in a machine that only pops or resets.
    pub stack: Option<usize>,
    /// The parents whose last leaf is remembered.
    pub history: Vec<StateId>,
    pub requests: bool,
}

/// The storage that the states of one level share, as only one of them is active at a time.
pub struct Slots {
    /// Only for parents: a leaf's fields are in the state enum.
    pub data: Option<usize>,
    pub clock: Option<usize>,
    pub first_mark: usize,
    pub finished: Option<usize>,
}

impl Layout {
    /// Also gives the arms of `rows` their marks.
    pub fn new(syntax: &syntax::Machine, tree: &Tree, rows: &mut [Row]) -> Self {
        let options = &syntax.attrs.options;
        let needs = needs_by_level(syntax, tree, rows);
        let has_clock = options.time.is_some() || needs.iter().any(|needs| needs.elapsed);
        let queue = options.queue.unwrap_or(DEFAULT_CAPACITY) as usize;
        let defers = || rows.iter().filter_map(|row| row.syntax.body.defer);
        let (mut stack, mut history) = (None, Vec::new());
        for target in rows.iter().flat_map(Row::known_targets) {
            match target.op {
                Op::Goto => {}
                Op::Push => stack = Some(options.stack.unwrap_or(DEFAULT_CAPACITY) as usize),
                Op::Pop | Op::Reset => stack = stack.or(Some(0)),
            }
            if let (Some(parent), Entry::History | Entry::DeepHistory) =
                (target.state, target.entry)
            {
                crate::sorted::insert(&mut history, parent, |parent| *parent);
            }
        }

        let mut layout = Self {
            levels: Vec::new(),
            data_slots: 0,
            clocks: 0,
            marks: 0,
            time: options.time.unwrap_or(Time::F32),
            started: tree
                .states
                .iter()
                .any(|state| state.hook(HookKind::Enter).is_some()),
            raised: needs.iter().any(|needs| needs.raise).then_some(queue),
            deferred: defers().next().map(|_| queue),
            deferrals_expire: defers().any(|defer| defer.time.is_some()),
            stack,
            history,
            requests: options.requests,
        };
        for (level, needs) in needs.into_iter().enumerate() {
            let has_data = |id: StateId| tree[id].depth == level && !tree[id].fields.is_empty();
            let is_clocked = needs.elapsed || level == tree.leaf_level && has_clock;
            let first_mark = layout.marks;
            layout.levels.push(Slots {
                data: tree
                    .parents()
                    .any(has_data)
                    .then(|| take_next(&mut layout.data_slots)),
                clock: is_clocked.then(|| take_next(&mut layout.clocks)),
                first_mark,
                finished: needs.finish.then(|| take_next(&mut layout.marks)),
            });
            layout.marks = assign_marks(level, layout.marks, tree, rows);
        }
        layout
    }

    pub fn history_slot(&self, parent: StateId) -> Option<usize> {
        self.history.binary_search(&parent).ok()
    }

    pub fn queues_events(&self) -> bool {
        self.raised.or(self.deferred).is_some()
    }

    /// Whether a float clock makes this derive impossible for the machine.
    pub fn rules_out(&self, derive: &str) -> bool {
        let keeps_time = self.clocks > 0 || self.deferrals_expire;
        keeps_time
            && matches!(self.time, Time::F32 | Time::F64)
            && ["Eq", "Hash", "Ord"].contains(&derive)
    }
}

fn take_next(count: &mut usize) -> usize {
    std::mem::replace(count, *count + 1)
}

/// What the code of each level calls, counting `after` as `elapsed` and `done` as `finish`.
fn needs_by_level(syntax: &syntax::Machine, tree: &Tree, rows: &[Row]) -> Vec<Calls> {
    let mut needs = vec![Calls::default(); tree.leaf_level + 1];
    let mut add = |level: Level, calls| needs[level] = needs[level].and(calls);
    for (id, state) in tree.states.iter().enumerate() {
        for (_, hook) in &state.syntax.hooks {
            add(tree.level(id), Calls::in_hook(hook));
        }
    }
    for hook in syntax.on_transition.iter().chain(&syntax.on_unhandled) {
        add(tree.leaf_level, Calls::in_hook(hook));
    }
    for row in rows {
        let trigger = Calls {
            elapsed: row.is_timer(),
            finish: matches!(row.syntax.trigger, Trigger::Done(_)),
            ..Calls::default()
        };
        for arm in &row.arms {
            add(arm.level, row.calls.and(trigger));
        }
    }
    needs
}

/// Gives the timers of one level their bits, from `first` on, and returns the first unused bit.
/// Rows that share no leaf share bits.
fn assign_marks(level: Level, first: usize, tree: &Tree, rows: &mut [Row]) -> usize {
    let mut next_free = vec![first; tree.leaves.len()];
    for row in rows {
        if !matches!(row.syntax.trigger, Trigger::After(_) | Trigger::Done(_)) {
            continue;
        }
        let Some(index) = row.arms.iter().position(|arm| arm.level == level) else {
            continue;
        };
        let arm = &row.arms[index];
        let parts = || arm.cases.iter().map(|(part, _)| &row.parts[*part]);
        let fires_once = row.targets.is_empty() || parts().any(|part| row.can_keep(part, tree));
        let is_excluding = !arm.leaves().without(&row.leaves).is_empty();
        let can_be_held = row.is_timer()
            && !row.targets.is_empty()
            && (row.syntax.guard.is_some() || row.can_stay() || is_excluding);

        // A parent's marks outlive a change of child, so they are taken in all its leaves.
        let owners =
            parts().map(|part| part.state.map_or(&part.leaves, |state| &tree[state].leaves));
        let owners: super::Leaves = owners.collect();
        let mut take_bit = || {
            let bit = owners.highest_in(&next_free).unwrap_or(first);
            owners.set_in(&mut next_free, bit + 1);
            bit
        };
        row.arms[index].fired = fires_once.then(&mut take_bit);
        row.arms[index].held = can_be_held.then(&mut take_bit);
    }
    next_free.into_iter().max().unwrap_or(first)
}
