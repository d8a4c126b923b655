//! Errors, and the `failed` rows that take them.

use super::rows::{Attempt, Ending};
use super::{Fallible, Halt, Interpreter, Rule};
use crate::spec::*;
use crate::world::Failure;

/// Whose error one is.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Owner {
    /// That of `on transition` or `on unhandled`.
    #[default]
    Nobody,
    /// That of a row from `_`, where there are several leaves.
    TopLevel,
    State(StateIndex),
}

impl Interpreter<'_> {
    pub(super) fn has_failed_rows(&self) -> bool {
        (self.spec.rows.iter()).any(|row| matches!(row.trigger, Trigger::Failed(_)))
    }

    pub(super) fn blame_row(&mut self, attempt: Attempt) {
        self.tally.owner = match attempt.alternative.own {
            None if self.spec.has_regions() => Owner::TopLevel,
            _ => Owner::State(attempt.state),
        };
    }

    /// Keeps a failure until the step is over.
    pub(super) fn survive<T>(&mut self, result: Fallible<T>) -> Fallible<Option<T>> {
        let Err(Halt::Failed(failure)) = result else {
            return result.map(Some);
        };
        match self.tally.recovers {
            true => self.tally.failures.push_back((self.tally.owner, failure)),
            false => self.give_up(failure),
        }
        Ok(None)
    }

    /// Keeps a failure for the end of the call, if it is the first.
    fn give_up(&mut self, failure: Failure) {
        self.reach_if(self.tally.failure.is_some(), Rule::SecondFailureDropped);
        self.tally.failure.get_or_insert(failure);
    }

    pub(super) fn end_if_failed(&mut self) -> Fallible {
        (self.tally.failure.take()).map_or(Ok(()), |failure| Err(Halt::Failed(failure)))
    }

    pub(super) fn recover(&mut self) -> Fallible {
        while let Some((owner, failure)) = self.tally.failures.pop_front() {
            self.moment.is_timely = false;
            let is_second = self.tally.recovered.contains(&owner);
            if owner == Owner::Nobody || self.reach_if(is_second, Rule::StateFailsTwice) {
                self.give_up(failure);
                continue;
            }
            let ending = self.offer_failure(owner, &failure);
            if !matches!(ending, Ok(None)) {
                self.tally.recovered.push(owner);
            }
            match ending {
                Ok(None) => self.give_up(failure),
                Ok(Some(Ending::Go(next))) => {
                    self.reach(Rule::FailedRowMoves);
                    self.take(&[next])?;
                }
                Ok(Some(_)) => self.reach(Rule::FailedRowStays),
                Err(Halt::Failed(own)) => self.give_up(own),
                Err(halt) => return Err(halt),
            }
        }
        Ok(())
    }

    fn offer_failure(&mut self, owner: Owner, failure: &Failure) -> Fallible<Option<Ending>> {
        for index in self.spec.row_order() {
            let Trigger::Failed(before) = self.spec.rows[index].trigger else {
                continue;
            };
            for attempt in self.attempts(index) {
                let owns = |own| matches!(owner, Owner::State(it) if self.spec.contains(own, it));
                if attempt.alternative.own_state().is_none_or(owns)
                    && before.is_none_or(|before| failure.0 < before)
                    && self.source_matches(attempt)
                    && self.guard_holds(attempt)?
                {
                    return self.run_body(attempt, None).map(Some);
                }
            }
        }
        Ok(None)
    }
}
