//! Where a row leads, and the fields that it sets or moves.

use super::Generator;
use super::repair::may_enter;
use crate::spec::*;

impl Generator {
    pub(super) fn target(&mut self, source: &[Alternative]) -> Target {
        let kind: fn(Vec<Place>) -> Target = match (self.rng.u8(..100), self.features.stack) {
            (0..20, true) => Target::Push,
            (20..33, true) => return Target::Pop,
            (33..42, true) => Target::Reset,
            _ => Target::Go,
        };
        let mut places = self.places(source);
        // This keeps many states from needing a default.
        for state in 0..self.spec.states.len() {
            let is_unset = self.spec.lacks_default(state) && self.fits(&places, state);
            if is_unset && may_enter(&self.spec, source, &kind(places.clone())).contains(&state) {
                places.push(self.place(state));
            }
        }
        self.rng.shuffle(&mut places);
        if self.features.moves {
            let target = kind(places.clone());
            self.add_moves(source, &target, &mut places);
        }
        kind(places)
    }

    fn places(&mut self, source: &[Alternative]) -> Vec<Place> {
        // Rows that stay in their region are those that can fire together.
        let region = source[0].own_state().and_then(|own| {
            let mut path = self.spec.path(own).into_iter();
            path.rfind(|&state| self.spec.is_region(state))
        });
        let region = region.filter(|_| self.chance(60));
        let is_near = |spec: &Spec, state| region.is_none_or(|it| spec.contains(it, state));
        let first = self.state_where(is_near).expect("a region contains itself");
        let mut places = vec![self.place_or_history(first)];
        while self.features.tuples && places.len() < 3 && self.chance(30) {
            let mut others: Vec<_> = (0..self.spec.states.len()).collect();
            others.retain(|&state| self.fits(&places, state));
            let Some(state) = self.rng.choice(others) else {
                break;
            };
            let has_inner = (places.iter()).any(|place| self.spec.contains(state, place.state));
            places.push(match has_inner {
                true => self.place(state),
                false => self.place_or_history(state),
            });
        }
        places
    }

    /// Whether a tuple of these places can name the state too.
    fn fits(&self, places: &[Place], state: StateIndex) -> bool {
        places.iter().all(|place| {
            let is_restored = place.remembers() && self.spec.contains(place.state, state);
            place.state != state && !is_restored && !self.spec.exclusive(place.state, state)
        })
    }

    fn place_or_history(&mut self, state: StateIndex) -> Place {
        // History would make these states need a default.
        let is_bare = |it| {
            self.spec.contains(state, it) && !self.spec.is_leaf(it) && self.spec.lacks_default(it)
        };
        let per_cent = if (0..self.spec.states.len()).any(is_bare) {
            8
        } else {
            60
        };
        if self.features.history && !self.spec.is_leaf(state) && self.chance(per_cent) {
            let entry = self.pick(&[Entry::History, Entry::DeepHistory]);
            return Place { state, entry };
        }
        self.place(state)
    }

    pub(super) fn place(&mut self, state: StateIndex) -> Place {
        let State { number, cargo, .. } = self.spec.states[state];
        let sets_number = number.is_some() && self.chance(45);
        let sets_cargo = cargo.is_some_and(|it| it.default.is_none() || self.chance(60));
        let entry = Entry::Fields {
            number: sets_number.then(|| self.rng.u8(..4)),
            cargo: sets_cargo.then(|| CargoValue::New(self.rng.u8(..4))),
        };
        Place { state, entry }
    }

    fn add_moves(&mut self, source: &[Alternative], target: &Target, places: &mut [Place]) {
        let spec = &self.spec;
        let is_exited = |owner| match target {
            Target::Go(places) => (places.iter()).any(|place| {
                spec.contains(place.state, owner) || spec.exclusive(place.state, owner)
            }),
            Target::Reset(_) => true,
            Target::Push(_) | Target::Pop => false,
        };
        let mut names = CARGO_NAMES.to_vec();
        names.retain(|name| (source.iter()).all(|it| it.giver(spec, name).is_some_and(is_exited)));
        self.rng.shuffle(&mut names);
        for place in places {
            if let Entry::Fields {
                cargo: Some(value), ..
            } = &mut place.entry
            {
                *value = names.pop().map_or(*value, CargoValue::Move);
            }
        }
    }
}
