//! Leaving and entering states.

use std::collections::{BTreeMap, BTreeSet};

use super::{Fallible, Frame, Interpreter, Rule, Script, Visit};
use crate::call::Leaf;
use crate::spec::*;

/// The target that one row named.
pub struct Move {
    pub target: Target,
    /// For each state that is given cargo by `move`, the state that it comes from.
    pub givers: BTreeMap<StateIndex, StateIndex>,
}

/// A part of the tree that moves on its own. Both lists are in declaration order.
struct Part {
    leaving: Vec<StateIndex>,
    entering: Vec<StateIndex>,
    from: StateIndex,
    to: StateIndex,
}

impl<'a> Interpreter<'a> {
    pub(super) fn begin_in(&mut self, first: Option<Leaf>) {
        let moves = Vec::from_iter(first.map(Move::from));
        let states =
            (self.spec).descendants_towards(None, &Vec::from_iter(first.map(|it| it.state)));
        self.active = self.new_visits(&states, &moves);
    }

    /// For targets that don't come straight from the rows. A refusal goes into the report.
    pub(super) fn allows(&mut self, moves: &[Move]) -> bool {
        let collide = (0..moves.len()).any(|later| {
            (moves[..later].iter()).any(|it| self.collide(&it.target, &moves[later].target))
        });
        let lacks_giver = moves.iter().any(|it| {
            let leaving = self.exited_by(&it.target);
            it.givers.values().any(|giver| !leaving.contains(giver))
        });
        let lacks_default = moves.iter().any(|Move { target, .. }| {
            let named = target.named();
            let roots = match target {
                Target::Go(_) => self.roots(target).into_iter().map(Some).collect(),
                Target::Push(_) | Target::Reset(_) => vec![None],
                Target::Pop => Vec::new(),
            };
            let within = |root: Option<_>| {
                root.into_iter()
                    .chain(self.spec.descendants_towards(root, &named))
            };
            (roots.into_iter().flat_map(within))
                .any(|it| self.spec.lacks_default(it) && !named.contains(&it))
        });
        let is_refused = !moves.iter().all(|it| self.stack_allows(&it.target))
            || self.reach_if(collide, Rule::StaleTargetsCollide)
            || self.reach_if(lacks_giver, Rule::StaleMoveRefused)
            || self.reach_if(lacks_default, Rule::RefusedForMissingDefault);
        self.tally.refused |= is_refused;
        !is_refused
    }

    pub(super) fn stack_allows(&mut self, target: &Target) -> bool {
        let depth = self.suspended.len();
        match target {
            Target::Push(_) => !self.reach_if(depth == self.spec.stack, Rule::PushRefused),
            Target::Pop => !self.reach_if(depth == 0, Rule::PopRefused),
            Target::Go(_) | Target::Reset(_) => true,
        }
    }

    pub(super) fn collide(&self, first: &Target, second: &Target) -> bool {
        let leaving = self.exited_by(first);
        self.exited_by(second).iter().any(|it| leaving.contains(it))
    }

    fn exited_by(&self, target: &Target) -> Vec<StateIndex> {
        if target.uses_stack() {
            return self.active_states();
        }
        let roots = self.roots(target).into_iter();
        roots.flat_map(|root| self.replaced_by(root)).collect()
    }

    /// The outermost states that the target enters.
    fn roots(&self, target: &Target) -> BTreeSet<StateIndex> {
        let named = target.named();
        let is_entered = |state: &StateIndex| named.contains(state) || !self.is(*state);
        let root = |&state: &StateIndex| self.spec.path(state).into_iter().find(is_entered);
        named.iter().filter_map(root).collect()
    }

    fn replaced_by(&self, root: StateIndex) -> Vec<StateIndex> {
        let mut siblings = self.spec.children(self.spec.states[root].parent);
        let old = match self.is(root) {
            true => root,
            false => siblings.find(|&it| self.is(it)).expect("a child is active"),
        };
        self.active_within(old)
    }

    pub(super) fn take(&mut self, moves: &[Move]) -> Fallible {
        let parts = match moves.first().map(|it| &it.target) {
            None => return Ok(()),
            Some(Target::Go(_)) => self.go(moves)?,
            Some(Target::Push(_)) => vec![self.push(moves)?],
            Some(Target::Reset(_)) => vec![self.reset(moves)?],
            Some(Target::Pop) => vec![self.pop()?],
        };
        for part in &parts {
            self.note_change(&part.entering);
            self.run_hooks(
                HookKind::Enter,
                part.entering.clone(),
                &format!("Some(S{})", part.from),
            )?;
        }
        self.release_deferred_events();
        for part in &parts {
            self.tally.transitions += 1;
            self.tally.last_to = Some(part.to);
            self.run_on_transition(part.from, part.to)?;
        }
        self.note_transition(moves, &parts);
        Ok(())
    }

    fn go(&mut self, moves: &[Move]) -> Fallible<Vec<Part>> {
        let roots: BTreeSet<_> = moves.iter().flat_map(|it| self.roots(&it.target)).collect();
        let mut parts = Vec::new();
        for root in roots {
            let leaving = self.replaced_by(root);
            self.remember(&leaving);
            parts.push(self.part(leaving, Some(root), moves));
        }
        for part in parts.iter().rev() {
            self.exit(&part.leaving, part.to)?;
        }
        let entering: Vec<_> = parts.iter().flat_map(|it| it.entering.clone()).collect();
        let visits = self.new_visits(&entering, moves);
        (self.active).retain(|state, _| !parts.iter().any(|it| it.leaving.contains(state)));
        self.reach_if(!self.active.is_empty(), Rule::ParentKept);
        self.active.extend(visits);
        Ok(parts)
    }

    fn push(&mut self, moves: &[Move]) -> Fallible<Part> {
        self.reach(Rule::Push);
        self.reach_if(self.spec.has_regions(), Rule::PushWithRegions);
        let part = self.part(self.active_states(), None, moves);
        self.run_hooks(HookKind::Pause, part.leaving.iter().rev().copied(), "")?;
        let visits = self.new_visits(&part.entering, moves);
        let start = self.start();
        self.redate(|date| (date - start).min(0));
        self.changed_ahead.clear();
        self.suspended
            .push(std::mem::replace(&mut self.active, visits));
        Ok(part)
    }

    fn pop(&mut self) -> Fallible<Part> {
        self.reach(Rule::Pop);
        let leaving = self.active_states();
        let below = self.suspended.last().expect("an empty stack refuses");
        let to = self.first_leaf(below.keys().copied());
        self.remember(&leaving);
        self.exit(&leaving, to)?;
        self.resume();
        self.run_hooks(HookKind::Resume, self.active_states(), "")?;
        Ok(Part {
            from: self.first_leaf(leaving.clone()),
            to,
            leaving,
            entering: Vec::new(),
        })
    }

    fn reset(&mut self, moves: &[Move]) -> Fallible<Part> {
        self.reach_if(!self.suspended.is_empty(), Rule::ResetWithSuspended);
        self.remember(&self.active_states());
        for depth in (0..self.suspended.len()).rev() {
            self.remember(&Vec::from_iter(self.suspended[depth].keys().copied()));
        }
        let part = self.part(self.active_states(), None, moves);
        self.exit_every_frame(part.to)?;
        self.active = self.new_visits(&part.entering, moves);
        Ok(part)
    }

    /// Empties the stack, and leaves the states that were active in place.
    pub(super) fn exit_every_frame(&mut self, to: StateIndex) -> Fallible {
        self.exit(&self.active_states(), to)?;
        while !self.suspended.is_empty() {
            let top = self.resume();
            self.exit(&self.active_states(), to)?;
            self.active = top;
        }
        Ok(())
    }

    /// Brings back the states that were suspended last, and returns those that were active.
    fn resume(&mut self) -> Frame<'a> {
        let frame = self.suspended.pop().expect("an empty stack refuses");
        let (top, start) = (std::mem::replace(&mut self.active, frame), self.start());
        self.redate(|date| date + start);
        for visit in self.active.values_mut() {
            (visit.is_ahead, visit.has_just_finished) = (false, true);
            visit.has_finished_ahead = false;
        }
        self.changed_ahead.clear();
        (self.moment.date, self.moment.has_popped) = (start, true);
        top
    }

    fn exit(&mut self, leaving: &[StateIndex], to: StateIndex) -> Fallible {
        self.run_hooks(
            HookKind::Exit,
            leaving.iter().rev().copied(),
            &format!("S{to}"),
        )?;
        for &state in leaving {
            self.departures.entry(state).or_default().date = Some(self.start());
        }
        self.note_change(leaving);
        Ok(())
    }

    /// Records the history of states that are about to be left.
    fn remember(&mut self, leaving: &[StateIndex]) {
        for &state in leaving {
            let is_inside = |&it: &StateIndex| it != state && self.spec.contains(state, it);
            let inside = leaving.iter().copied().filter(is_inside).collect();
            self.departures.entry(state).or_default().inside = inside;
        }
    }

    /// A root of `None` is the whole machine.
    fn part(&mut self, leaving: Vec<StateIndex>, root: Option<StateIndex>, moves: &[Move]) -> Part {
        let mut wanted = Vec::new();
        for place in moves.iter().flat_map(|it| it.target.places()) {
            wanted.push(place.state);
            wanted.extend(self.restored(place));
        }
        let mut entering = Vec::from_iter(root);
        entering.extend(self.spec.descendants_towards(root, &wanted));
        Part {
            from: self.first_leaf(leaving.clone()),
            to: self.first_leaf(entering.clone()),
            leaving,
            entering,
        }
    }

    fn restored(&mut self, place: &Place) -> Vec<StateIndex> {
        let inside = self
            .departures
            .get(&place.state)
            .map(|it| it.inside.clone());
        let (rule, states) = match (place.entry, inside) {
            (Entry::Fields { .. }, _) => return Vec::new(),
            (_, None) => (Rule::HistoryNeverLeft, Vec::new()),
            (Entry::History, _) if self.spec.states[place.state].has_regions => {
                (Rule::ShallowHistoryOfRegions, Vec::new())
            }
            (Entry::History, Some(inside)) => (Rule::ShallowHistory, vec![inside[0]]),
            (_, Some(inside)) if inside.iter().any(|&it| self.spec.is_region(it)) => {
                (Rule::DeepHistoryOfRegions, inside)
            }
            (_, Some(inside)) => (Rule::DeepHistory, inside),
        };
        self.reach(rule);
        states
    }

    /// The givers must still be active.
    fn new_visits(&self, states: &[StateIndex], moves: &[Move]) -> Frame<'a> {
        let visit = |index: StateIndex| {
            let state = &self.spec.states[index];
            let mut places = moves.iter().flat_map(|it| it.target.places());
            let (number, cargo) = match places.find(|it| it.state == index).map(|it| it.entry) {
                Some(Entry::Fields { number, cargo }) => (number, cargo),
                _ => (None, None),
            };
            let giver = moves.iter().find_map(|it| it.givers.get(&index));
            let cargo = state.cargo.map(|declared| match (cargo, giver) {
                (_, Some(giver)) => self.active[giver].cargo.expect("a giver has cargo"),
                (Some(CargoValue::New(value)), _) => value,
                _ => declared.default.expect("the cargo has a default"),
            });
            Visit {
                number: number.or(state.number).unwrap_or_default(),
                cargo,
                began: self.start(),
                is_ahead: self.moment.is_behind && !self.moment.is_timely,
                finished: false,
                has_just_finished: self.moment.is_timely && self.spec.finishes_on_entry(index),
                has_finished_ahead: !self.moment.is_timely && self.spec.finishes_on_entry(index),
                script: state
                    .script
                    .as_ref()
                    .map(|it| Script::new(it, self.start())),
                marks: BTreeMap::new(),
            }
        };
        states.iter().map(|&state| (state, visit(state))).collect()
    }

    fn note_transition(&mut self, moves: &[Move], parts: &[Part]) {
        let spec = self.spec;
        let is_deep = self.active.keys().any(|&it| spec.path(it).len() == 4);
        self.reach_if(is_deep, Rule::FourLevelsActive);
        self.reach_if(parts.len() > moves.len(), Rule::TupleMovesSeveralParts);
        self.reach_if(
            self.tally.failure.is_some(),
            Rule::TransitionCompletedAfterFailure,
        );
        for Move { target, givers } in moves {
            let named = target.named();
            let is_nested = |&a: &StateIndex| named.iter().any(|&b| a != b && spec.contains(a, b));
            self.reach_if(named.iter().any(is_nested), Rule::TupleOfParentAndChild);
            self.reach_if(
                named.len() > 1 && target.uses_stack(),
                Rule::TupleOnTheStack,
            );
            let is_bare_parent = |&it: &StateIndex| spec.lacks_default(it) && !spec.is_leaf(it);
            self.reach_if(
                named.iter().any(is_bare_parent),
                Rule::ParentWithoutDefaultEntered,
            );
            for &giver in givers.values() {
                self.reach(if spec.is_leaf(giver) {
                    Rule::MoveFromLeaf
                } else {
                    Rule::MoveFromParent
                });
                self.reach_if(target.uses_stack(), Rule::MoveInReset);
            }
        }
        for &state in parts.iter().flat_map(|part| &part.entering) {
            let regions_around = spec
                .path(state)
                .into_iter()
                .filter(|&it| spec.is_region(it));
            self.reach_if(regions_around.count() > 1, Rule::RegionInRegion);
            self.reach_if(spec.top_regions, Rule::TopLevelRegions);
        }
    }
}

impl From<Leaf> for Move {
    fn from(Leaf { state, value }: Leaf) -> Self {
        let entry = Entry::Fields {
            number: Some(value),
            cargo: Some(CargoValue::New(value)),
        };
        Self {
            target: Target::Go(vec![Place { state, entry }]),
            givers: BTreeMap::new(),
        }
    }
}
