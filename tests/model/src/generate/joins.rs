//! Machines with a join of a timer and the world, which chance seldom builds.

use super::Generator;
use super::rows::alone;
use crate::spec::*;

impl Generator {
    pub(super) fn favour_joins(&mut self) {
        let uses = &mut self.features;
        (uses.nesting, uses.regions, uses.conditions) = (true, true, true);
        (uses.timers, uses.scripts, uses.elapsed) = (true, true, true);
        (self.spec.top_regions, self.spec.limit) = (false, 32);
    }

    /// `A & B done => history(P)` for each `P` with regions, where `A` waits for a time and `B` for the world.
    pub(super) fn add_joins(&mut self) {
        for state in 0..self.spec.states.len() {
            let children: Vec<_> = self.spec.children(Some(state)).collect();
            let (true, &[own, other, ..]) = (self.spec.states[state].has_regions, &children[..])
            else {
                continue;
            };
            let time = Wait::Time(Delay::Fixed(self.rng.u32(1..3)));
            for (region, wait) in [(own, time), (other, Wait::Until)] {
                self.spec.states[region].script = Some(vec![Statement::Wait(None, wait)]);
            }
            let row = self.join_that_restarts(state, [own, other]);
            self.spec.rows.insert(0, row);
        }
    }

    pub(super) fn join_that_restarts(
        &mut self,
        state: StateIndex,
        [own, other]: [StateIndex; 2],
    ) -> Row {
        let mut source = alone(own);
        (source.conditions).extend(alone(other).own.map(Condition::Is));
        let mut row = self.row(vec![source], Trigger::Done);
        let entry = Entry::History;
        row.body = Body::Bare(Some(Target::Go(vec![Place { state, entry }])));
        row
    }
}
