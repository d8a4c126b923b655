//! What a machine tells about itself.

use super::{Frame, Interpreter, Rule};
use crate::call::View;
use crate::spec::*;

impl Interpreter<'_> {
    pub fn view(&self) -> View {
        let first_leaf = |frame: &Frame| self.first_leaf(frame.keys().copied());
        let leaf = first_leaf(&self.active);
        let leaf_in =
            |state| self.describe(&self.active, self.first_leaf(self.active_within(state)));
        let has_elapsed = self.spec.has_elapsed();
        let cargo = |name| {
            let (depth, owner) = self.accessor_owner(name)?;
            Some((name, self.frames().nth(depth)?[&owner].cargo?))
        };
        View {
            active: self.active_states(),
            is_finished: self.has_finished(None)
                && self.suspended.is_empty()
                && (self.started || !self.spec.has_enter_hook()),
            leaves: self.active.keys().map(|&it| (it, leaf_in(it))).collect(),
            clocks: (self.active.iter())
                .filter(|&(&state, _)| self.spec.has_clock(state))
                .map(|(&state, visit)| (state, self.time_since(visit.began)))
                .collect(),
            cargoes: CARGO_NAMES.into_iter().filter_map(cargo).collect(),
            state: (!self.spec.has_regions()).then(|| self.describe(&self.active, leaf)),
            elapsed: has_elapsed.then(|| self.time_since(self.active[&leaf].began)),
            suspended: (self.suspended.iter())
                .map(|frame| self.describe(frame, first_leaf(frame)))
                .collect(),
        }
    }

    /// How many counted values the machine holds.
    pub fn tokens(&self) -> usize {
        let visits = self.frames().flat_map(Frame::values);
        let events = (self.raised.iter()).chain(self.deferred.iter().map(|kept| &kept.event));
        let requested = (self.request).and_then(|(leaf, _)| self.spec.states[leaf.state].cargo);
        visits.filter(|visit| visit.cargo.is_some()).count()
            + events.filter(|event| Event::has_tag(event.kind)).count()
            + usize::from(requested.is_some())
    }

    pub(super) fn bump_through_accessor(&mut self, name: CargoName) {
        let Some((depth, owner)) = self.accessor_owner(name) else {
            return;
        };
        self.reach(if depth == 0 {
            Rule::AccessorOfActive
        } else {
            Rule::AccessorOfSuspended
        });
        let mut frames = std::iter::once(&mut self.active).chain(self.suspended.iter_mut().rev());
        let visit = frames.nth(depth).and_then(|frame| frame.get_mut(&owner));
        self.world.bump(
            visit
                .and_then(|it| it.cargo.as_mut())
                .expect("it owns cargo"),
        );
    }

    /// `None` for a state that has never been left.
    pub(super) fn since(&mut self, state: StateIndex) -> Option<Ticks> {
        if self.is(state) {
            return Some(0);
        }
        let is_suspended = self.frames().any(|frame| frame.contains_key(&state));
        if self.reach_if(is_suspended, Rule::SinceSuspended) {
            return Some(0);
        }
        let ago = self
            .departures
            .get(&state)
            .and_then(|departure| departure.date)
            .map(|date| self.time_since(date));
        self.reach(ago.map_or(Rule::SinceNever, |_| Rule::SinceLeft));
        ago
    }

    /// The active one, then the suspended ones, newest first.
    fn frames(&self) -> impl Iterator<Item = &Frame<'_>> {
        std::iter::once(&self.active).chain(self.suspended.iter().rev())
    }

    /// An index into [`Self::frames`], and a state in that frame.
    fn accessor_owner(&self, name: CargoName) -> Option<(usize, StateIndex)> {
        let shows_it = |&state: &StateIndex| {
            (self.spec.states[state].cargo).is_some_and(|it| it.public && it.name == name)
        };
        self.frames().enumerate().find_map(|(depth, frame)| {
            let owners = frame.keys().rev().copied().filter(shows_it);
            Some((depth, owners.max_by_key(|&it| self.spec.path(it).len())?))
        })
    }

    fn describe(&self, frame: &Frame, leaf: StateIndex) -> String {
        let (state, visit) = (&self.spec.states[leaf], &frame[&leaf]);
        let number = state.number.map(|_| format!("n{leaf}: {}", visit.number));
        let cargo =
            (state.cargo.zip(visit.cargo)).map(|(it, value)| format!("{}: #{value}", it.name));
        match &Vec::from_iter(number.into_iter().chain(cargo))[..] {
            [] => format!("S{leaf}"),
            fields => format!("S{leaf} {{ {} }}", fields.join(", ")),
        }
    }
}
