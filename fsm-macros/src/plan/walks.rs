//! What happens to each state along the path to a leaf, and in which order.

use std::collections::{BTreeMap, HashMap};

use super::script::Script;
use super::slots::{Slot, Slots};
use super::step::{Action, Step};
use crate::model::{Lane, Leaves, Machine, Scope, StateId, Tree};
use crate::syntax::{HookKind, Trigger};

/// One `match` on the leaf of a lane, with each leaf's path written out.
pub struct Walk {
    pub kind: HookKind,
    pub lane: Lane,
    /// It covers the states inside this one.
    pub within: Scope,
    pub paths: Vec<Path>,
    /// It goes from state to state while the machine runs, so its `paths` are each of one state.
    pub climbs: bool,
    /// It has to be told how many parents a transition keeps.
    pub spares_parents: bool,
    /// How many steps take it.
    pub uses: usize,
}

impl Walk {
    pub fn runs_outwards(&self) -> bool {
        runs_outwards(self.kind)
    }
}

/// Leaves, and their actions, each with the state that it happens to.
type Path = (Vec<StateId>, Vec<(StateId, Action)>);

pub type Walks = Vec<Walk>;

/// A clock that runs while the leaf of a lane is one of these.
pub struct Running {
    pub clock: Slot,
    /// If it is a script's timer, which runs only until the script ends.
    pub script: Option<Slot>,
    pub lane: Lane,
    pub leaves: Leaves,
}

pub(super) struct Walker<'p> {
    pub machine: &'p Machine<'p>,
    pub tree: &'p Tree<'p>,
    pub slots: &'p Slots,
    /// The machine is past the budget for routes.
    pub climbs: bool,
    /// For each state, what an update does before its hook.
    advances: Vec<Vec<Action>>,

    walks: Walks,
    known: HashMap<(&'static str, Lane, Scope), usize>,
}

impl<'p> Walker<'p> {
    pub fn new(machine: &'p Machine<'p>, slots: &'p Slots, scripts: &[Script]) -> Self {
        Self {
            machine,
            tree: &machine.tree,
            slots,
            climbs: false,
            advances: advances(machine, slots, scripts),
            walks: Vec::new(),
            known: HashMap::new(),
        }
    }

    pub fn finish(self) -> Walks {
        self.walks
    }

    pub fn running(&self) -> Vec<Running> {
        let mut running = BTreeMap::new();
        for (state, actions) in self.advances.iter().enumerate() {
            let (state, tree) = (&self.tree[state], self.tree);
            for action in actions {
                let (clock, script) = match *action {
                    Action::Advance(clock) => (clock, None),
                    Action::AdvanceScript(script) => (script.timer, Some(script.at)),
                    _ => continue,
                };
                let (lane, leaves) = (state.lane(), Leaves::default());
                let entry = (running.entry(clock.index)).or_insert(Running {
                    clock,
                    script,
                    lane,
                    leaves,
                });
                entry.leaves.add(&state.leaves.and(&tree.lanes[lane]));
            }
        }
        running.into_values().collect()
    }

    /// What happens to one state.
    pub fn actions(&self, kind: HookKind, state: StateId) -> Vec<Action> {
        let (tree, slots) = (self.tree, self.slots);

        let mut actions = match kind {
            HookKind::Enter => {
                let level = slots.level(tree.level(state));
                let clock = level
                    .clock
                    .filter(|_| slots.is_clocked[state] && !level.is_always_clocked);
                let script = level.script.filter(|_| tree[state].script.is_some());
                let clocks = clock.into_iter().chain(script.map(|script| script.timer));
                let is_final = self.machine.finishing.is_on_entry(state, tree);
                let bits = level.when_finished();
                let note = (is_final && bits != [None; 2]).then_some(Action::NoteFinal(bits));
                clocks.map(Action::Start).chain(note).collect()
            }
            HookKind::Update => self.advances[state].clone(),
            _ => Vec::new(),
        };
        if matches!(kind, HookKind::Enter | HookKind::Exit) {
            actions.extend(slots.changed.get(&state).copied().map(Action::NoteChange));
        }
        actions.extend(own_code(kind, state, tree));
        let parent = Some(state).filter(|_| !tree[state].is_leaf());
        actions.extend((self.machine.on_every(kind)).map(|_| Action::OnEvery(kind, parent)));
        if kind == HookKind::Exit {
            actions.extend(slots.history.get(&state).map(|_| Action::Remember(state)));
            actions.extend(slots.since.get(&state).copied().map(Action::NoteLeft));
        }
        actions
    }

    /// How many hooks these steps write out.
    pub fn cost(&self, steps: &[Step]) -> usize {
        let is_hook = |action: &Action| matches!(action, Action::Hook(..) | Action::OnEvery(..));
        let of_step = |step: &Step| match step {
            Step::Act(_, action) => usize::from(is_hook(action)),
            Step::Walk(index) => usize::from(!self.walks[*index].paths.is_empty()),
            _ => 0,
        };
        steps.iter().map(of_step).sum()
    }

    pub fn has_actions(&self, kind: HookKind) -> bool {
        (0..self.tree.states.len()).any(|state| !self.actions(kind, state).is_empty())
    }

    /// The lanes in the order that this kind of hook runs in.
    pub fn in_order(kind: HookKind, lanes: std::ops::Range<Lane>) -> Vec<Lane> {
        match runs_outwards(kind) {
            true => lanes.rev().collect(),
            false => lanes.collect(),
        }
    }

    /// For all the active states.
    pub fn whole_machine(&mut self, kind: HookKind) -> Vec<Step> {
        let lanes = Self::in_order(kind, self.tree.lanes_in(None)).into_iter();
        lanes
            .flat_map(|lane| self.inside(kind, lane, None))
            .collect()
    }

    /// For the active states of a lane that are inside `within`.
    pub fn inside(&mut self, kind: HookKind, lane: Lane, within: Scope) -> Vec<Step> {
        let index = self.walk(kind, lane, within);
        let walk = &mut self.walks[index];
        let leaves = self.tree.leaves_in(within).and(&self.tree.lanes[lane]);
        let is_occupied = self.tree.lanes_in(within).start == lane;
        match &walk.paths[..] {
            [] => Vec::new(),
            [(same, actions)] if !walk.climbs && is_occupied && same.len() == leaves.len() => {
                (actions.iter().map(|(_, action)| Step::Act(lane, *action))).collect()
            }
            _ => {
                walk.uses += 1;
                vec![Step::Walk(index)]
            }
        }
    }

    /// For the states of a lane that a transition turns out to move.
    pub fn moving(&mut self, kind: HookKind, lane: Lane) -> Option<Step> {
        let index = self.walk(kind, lane, None);
        let (tree, walk) = (self.tree, &mut self.walks[index]);
        let mut actions = walk.paths.iter().flat_map(|(_, actions)| actions);
        walk.spares_parents = actions.any(|(state, _)| !tree[*state].is_leaf());
        walk.uses += 1;
        (!walk.paths.is_empty()).then_some(Step::WalkMoving(index))
    }

    /// What happens to a leaf, and to those of its parents that are in its lane and inside `within`.
    fn path(&self, kind: HookKind, leaf: StateId, within: Scope) -> Vec<(StateId, Action)> {
        let (tree, lane) = (self.tree, self.tree[leaf].lane());
        let is_covered = |state: &StateId| Some(*state) != within && tree[*state].lane() == lane;
        let mut states: Vec<_> = tree.outwards(leaf).take_while(is_covered).collect();
        if !runs_outwards(kind) {
            states.reverse();
        }
        let mut actions = Vec::new();
        for state in states {
            actions.extend(self.actions(kind, state).into_iter().map(|it| (state, it)));
        }
        if kind == HookKind::Update {
            actions
                .sort_by_key(|(_, action)| matches!(action, Action::Hook(..) | Action::InRun(..)));
        }
        actions
    }

    fn walk(&mut self, kind: HookKind, lane: Lane, within: Scope) -> usize {
        if let Some(index) = self.known.get(&(kind.name(), lane, within)) {
            return *index;
        }
        let tree = self.tree;
        let mut paths: Vec<Path> = Vec::new();
        // An update comes every frame, and its hooks are in no route.
        let climbs = self.climbs && kind != HookKind::Update;
        let own =
            |state| Vec::from_iter(self.actions(kind, state).into_iter().map(|it| (state, it)));
        let states = (0..tree.states.len()).filter(|state| climbs && tree[*state].lane() == lane);
        let leaves = tree.leaves_in(within).and(&tree.lanes[lane]);
        let leaves = tree.states_of(&leaves).filter(|_| !climbs);
        let each = (states.map(|state| (state, own(state))))
            .chain(leaves.map(|leaf| (leaf, self.path(kind, leaf, within))));
        for (leaf, actions) in each {
            let is_same = |other: &[(StateId, Action)]| {
                let key = |(state, action): &(StateId, Action)| (tree.level(*state), *action);
                other.iter().map(key).eq(actions.iter().map(key))
            };
            match paths.last_mut() {
                Some((leaves, other)) if is_same(other) => leaves.push(leaf),
                _ if actions.is_empty() => {}
                _ => paths.push((vec![leaf], actions)),
            }
        }
        self.known
            .insert((kind.name(), lane, within), self.walks.len());
        self.walks.push(Walk {
            kind,
            lane,
            within,
            paths,
            climbs,
            spares_parents: false,
            uses: 0,
        });
        self.walks.len() - 1
    }
}

/// The state's hook and, as if it were a child, the machine that it runs.
pub fn own_code(kind: HookKind, state: StateId, tree: &Tree) -> Vec<Action> {
    let hook = tree[state].hook(kind).map(|_| Action::Hook(kind, state));
    let is_passed_on = kind != HookKind::Enter && tree[state].runs_machines();
    let mut actions = Vec::from_iter(
        hook.into_iter()
            .chain(is_passed_on.then_some(Action::InRun(kind, state))),
    );
    if runs_outwards(kind) {
        actions.reverse();
    }
    actions
}

fn runs_outwards(kind: HookKind) -> bool {
    matches!(kind, HookKind::Exit | HookKind::Pause)
}

/// The times that run only while a state is active. They are zero otherwise, so that equal machines are equal.
fn advances(machine: &Machine, slots: &Slots, scripts: &[Script]) -> Vec<Vec<Action>> {
    let tree = &machine.tree;
    let mut advances = vec![Vec::new(); tree.states.len()];
    for state in (0..tree.states.len()).filter(|id| slots.is_clocked[*id]) {
        advances[state].extend(slots.level(tree.level(state)).clock.map(Action::Advance));
    }
    for (state, actions) in advances.iter_mut().enumerate() {
        actions.extend(
            slots
                .level(tree.level(state))
                .finished_ahead
                .map(Action::Clear),
        );
    }
    for script in scripts {
        let own = slots.level(tree.level(script.state)).script;
        let updated = own
            .and_then(|own| own.updated)
            .filter(|_| script.waits_for_updates());
        advances[script.state].extend(own.map(Action::AdvanceScript));
        advances[script.state].extend(updated.map(Action::NoteUpdate));
    }
    for row in (machine.rows.iter()).filter(|row| matches!(row.trigger, Trigger::For(_))) {
        for alternative in &row.alternatives {
            let Some((_, clock)) = slots.row(row.id, alternative.level(tree)).stretch else {
                continue;
            };
            let owners = match alternative.state {
                Some(state) => vec![state],
                None => tree.states_of(&alternative.leaves).collect(),
            };
            for owner in owners {
                if !advances[owner].contains(&Action::Advance(clock)) {
                    advances[owner].push(Action::Advance(clock));
                }
            }
        }
    }
    advances
}
