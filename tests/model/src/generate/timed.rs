//! Machines that time alone drives. They lack whatever is tried once a frame, or begins where one ends.

use super::code::Scope;
use super::rows::alone;
use super::{Generator, TIME_TYPES};
use crate::spec::*;

impl Generator {
    pub(super) fn keep_to_time(&mut self, seed: u64) {
        let (uses, spec) = (&mut self.features, &mut self.spec);
        (uses.timers, uses.elapsed, uses.hooks) = (true, true, 65);
        (uses.stretches, uses.cargo) = (false, false);
        // A deferred event that waits for a field or a script is taken where a frame ends.
        uses.numbers &= !uses.defer;
        uses.event_waits &= !uses.defer;
        (spec.requests, spec.fallible, spec.generic, spec.saves) = (false, false, false, false);
        (spec.batched, spec.limit, spec.queue) = (true, 100, 8);
        spec.time = TIME_TYPES[1 + seed as usize % (TIME_TYPES.len() - 1)];
    }

    pub(super) fn make_rows_timed(&mut self) {
        let states = 0..self.spec.states.len();
        let choice = states.clone().find(|&state| self.spec.is_choice(state));
        let mut rows = std::mem::take(&mut self.spec.rows);
        for state in states {
            if self.chance(if self.spec.is_leaf(state) { 85 } else { 30 }) {
                let delay = self.delay(&Scope::default());
                let row = self.row(vec![alone(state)], Trigger::After(delay));
                rows.insert(self.rng.usize(..rows.len()), row);
            }
        }
        rows.extend(self.join_of_regions());
        rows.splice(0..0, self.join_of_scripts());
        rows.retain_mut(|row| self.make_timed(row, choice));
        self.spec.rows = rows;
    }

    /// `A & B done => history(P)`, for two regions of `P` that have scripts.
    fn join_of_scripts(&mut self) -> Option<Row> {
        let state = self.state_where(|spec, state| spec.states[state].has_regions)?;
        let regions: Vec<_> = self.spec.children(Some(state)).collect();
        let (&own, &other) = regions.first().zip(regions.get(1))?;
        for region in [own, other] {
            let wait = Statement::Wait(None, Wait::Time(self.delay(&Scope::default())));
            self.spec.states[region].script.get_or_insert(vec![wait]);
        }
        Some(self.join_that_restarts(state, [own, other]))
    }

    /// `A & B => C`, which leaves `A`.
    fn join_of_regions(&mut self) -> Option<Row> {
        let [own, other] = self.parallel_states()?;
        let to = self.state_where(|spec, state| spec.exclusive(own, state))?;
        let mut source = alone(own);
        (source.conditions).extend(alone(other).own.map(Condition::Is));
        let mut row = self.row(vec![source], Trigger::None);
        row.body = Body::Bare(Some(Target::Go(vec![self.place(to)])));
        row.guard = None;
        Some(row)
    }

    /// Returns whether the row can stay in the machine.
    fn make_timed(&mut self, row: &mut Row, choice: Option<StateIndex>) -> bool {
        let is_of_choice =
            matches!(&row.source[..], [only] if choice.is_some() && only.own_state() == choice);
        let is_polled_again = match row.trigger {
            Trigger::Event(_) => self.features.defer,
            Trigger::None if is_of_choice => return true,
            Trigger::None => {
                return row.guard.is_none()
                    && self.has_parallel_condition(&row.source)
                    && matches!(row.body, Body::Bare(Some(_)));
            }
            _ => true,
        };
        if let Some(guard) = row.guard.as_mut().filter(|_| is_polled_again) {
            (guard.actions, guard.unless_in) = (Vec::new(), Some(self.any_state()));
        }
        if let Trigger::Done = row.trigger {
            row.guard = None;
        }
        // A polled body that stays, or is refused, runs again at every poll.
        let first = row.targets().next().cloned();
        let may_be_refused = row.targets().any(Target::uses_stack);
        // Behind one that is refused at every poll, a time is never drawn, and `due_in` stays at zero.
        if may_be_refused
            && matches!(
                row.trigger,
                Trigger::AfterOnce(_) | Trigger::After(Delay::Drawn)
            )
        {
            row.source.truncate(1);
        }
        match (&row.trigger, &mut row.body) {
            (Trigger::Event(_), _) => {}
            (_, body) if may_be_refused => *body = Body::Bare(first),
            (_, Body::Run(_, endings)) if first.is_some() => endings.retain(Option::is_some),
            _ => {}
        }
        true
    }
}
