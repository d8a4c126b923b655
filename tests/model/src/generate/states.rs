//! The tree of states, and their fields.

use super::Generator;
use crate::spec::*;

const MAX_DEPTH: usize = 4;

impl Generator {
    pub(super) fn add_tree(&mut self) {
        self.add_children(None, 1);
    }

    fn add_children(&mut self, parent: Option<StateIndex>, depth: usize) {
        let fewest = if depth > 1 && self.chance(12) { 1 } else { 2 };
        for _ in 0..self.rng.usize(fewest..=3) {
            let state = self.spec.states.len();
            let is_region = self.spec.children_are_regions(parent);
            let has_room = self.features.nesting && depth < MAX_DEPTH && state < 9;
            let is_parent = match is_region {
                true => depth <= MAX_DEPTH && state < 16 && self.chance(85),
                false => has_room && self.chance(if depth == 1 { 70 } else { 35 }),
            };
            let has_regions =
                is_parent && self.features.regions && self.chance(if is_region { 12 } else { 65 });
            let new = State {
                parent,
                has_regions,
                is_final: self.features.finals && self.chance(if is_region { 10 } else { 35 }),
                asks_for_clock: self.features.is && self.chance(15),
                number: (self.features.numbers && self.chance(45)).then(|| self.rng.u8(..4)),
                cargo: (self.features.cargo && self.chance(45)).then(|| self.cargo()),
                hooks: Vec::new(),
                script: None,
            };
            self.spec.states.push(new);
            if is_parent {
                self.add_children(Some(state), depth + 1);
            }
        }
    }

    /// A default that turns out to be needed is added once the rows are known.
    fn cargo(&mut self) -> Cargo {
        let lacks_default = self.features.missing_defaults && self.chance(65);
        Cargo {
            name: self.pick(&CARGO_NAMES),
            default: (!lacks_default).then(|| self.rng.u8(..4)),
            public: self.features.accessors && self.chance(70),
        }
    }
}
