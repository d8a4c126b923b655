//! The parts of a row: its source, guard and body.

use super::user_code::describe;
use super::{Fallible, Interpreter, Move, Rule};
use crate::spec::*;

/// A row, by way of one of its alternatives.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub index: usize,
    pub row: &'a Row,
    pub alternative: &'a Alternative,
    /// Whose clock and marks it uses. For `_` and `!A`, that is the leaf.
    pub state: StateIndex,
}

/// How a body ended.
pub enum Ending {
    Go(Move),
    Stay,
    Refused,
}

impl<'a> Interpreter<'a> {
    /// Those whose own state is active, in written order.
    pub(super) fn attempts(&self, index: usize) -> Vec<Attempt<'a>> {
        let row = &self.spec.rows[index];
        let leaf = self.first_leaf(self.active.keys().copied());
        let attempts = row.source.iter().map(|alternative| Attempt {
            index,
            row,
            alternative,
            state: alternative.own_state().unwrap_or(leaf),
        });
        let is_active = |Attempt {
                             alternative, state, ..
                         }: &Attempt| match alternative.own {
            Some(_) => self.is(*state),
            None => {
                alternative
                    .excluded()
                    .all(|it| it.field.is_some() || !self.is(it.state))
                    && alternative.required().all(|it| self.is(it.state))
            }
        };
        attempts
            .filter(|it| row.cfg != Some(false) && is_active(it))
            .collect()
    }

    /// Whether the patterns that can bind do fit.
    pub(super) fn patterns_fit(&mut self, attempt: Attempt) -> bool {
        let mut fields = attempt.alternative.required().filter_map(|it| it.field);
        let fit = fields.all(|field| self.field_fits(field));
        !self.reach_if(!fit, Rule::FieldPatternFails)
    }

    pub(super) fn source_matches(&mut self, attempt: Attempt) -> bool {
        let alternative = attempt.alternative;
        self.patterns_fit(attempt)
            && alternative.required().all(|pattern| self.fits(pattern))
            && !alternative.excluded().any(|pattern| self.fits(pattern))
    }

    fn fits(&self, pattern: StatePattern) -> bool {
        self.is(pattern.state) && pattern.field.is_none_or(|field| self.field_fits(field))
    }

    fn field_fits(&self, field: FieldPattern) -> bool {
        match field {
            FieldPattern::Bind(owner) => self.is(owner),
            FieldPattern::AtMost(owner, most) => {
                self.active.get(&owner).is_some_and(|it| it.number <= most)
            }
            FieldPattern::BindCargo(_) => true,
        }
    }

    pub(super) fn guard_holds(&mut self, attempt: Attempt) -> Fallible<bool> {
        let Some(guard) = &attempt.row.guard else {
            return Ok(true);
        };
        if let Some(state) = guard.unless_in {
            return Ok(!self.is(state));
        }
        if guard.quiet {
            let bound = attempt.alternative.bound_cargo();
            let cargo = bound.map_or(0, |name| *self.cargo(attempt.state, name));
            return Ok(self.world.quiet_guard(attempt.index, guard.per_cent, cargo));
        }
        (self.run_actions(&guard.actions, attempt.state))
            .inspect_err(|_| self.reach(Rule::GuardFails))?;
        Ok(self.world.guard(attempt.index, guard.per_cent))
    }

    pub(super) fn run_body(&mut self, attempt: Attempt, event: Option<Event>) -> Fallible<Ending> {
        self.note_firing(attempt);
        self.tally.bodies += 1;
        let ending = match &attempt.row.body {
            Body::Defer(_) => unreachable!("`defer` runs nothing"),
            Body::Bare(ending) => ending,
            Body::Run(actions, endings) => {
                self.log_row(attempt, event);
                (self.run_actions(actions, attempt.state))
                    .inspect_err(|_| self.reach(Rule::BodyFails))?;
                &endings[self.world.pick(endings.len())]
            }
        };

        let Some(target) = ending else {
            return Ok(Ending::Stay);
        };
        if !self.stack_allows(target) {
            self.tally.refused = true;
            return Ok(Ending::Refused);
        }
        let givers = target
            .places()
            .iter()
            .filter_map(|place| match place.cargo()? {
                CargoValue::Move(name) => {
                    Some((place.state, attempt.alternative.giver(self.spec, name)?))
                }
                CargoValue::New(_) => None,
            });
        Ok(Ending::Go(Move {
            target: target.clone(),
            givers: givers.collect(),
        }))
    }

    fn log_row(&self, Attempt { index, row, .. }: Attempt, event: Option<Event>) {
        self.world.log(&format!("row {index}"));
        match (&row.trigger, event) {
            (Trigger::Event(EventPattern::Bind(_)), Some(it)) => {
                self.world.log(&format!("#{}", it.tag))
            }
            (Trigger::Event(EventPattern::Whole), Some(it)) => self.world.log(&describe(it)),
            _ => {}
        }
    }

    fn note_firing(
        &mut self,
        Attempt {
            row, alternative, ..
        }: Attempt,
    ) {
        self.reach(match (alternative.own, alternative.excluded().next()) {
            (None, None) => Rule::SourceAny,
            (None, Some(_)) => Rule::SourceAnyBut,
            (Some(_), None) => Rule::SourceOneOf,
            (Some(_), Some(_)) => Rule::SourceExcludes,
        });
        self.reach_if(row.priority != 0, Rule::PriorityRowFires);
        for condition in alternative.required().skip(1) {
            self.reach(
                condition
                    .field
                    .map_or(Rule::Condition, |_| Rule::ConditionWithPattern),
            );
        }
        let is_let_through = alternative.excluded().any(|it| self.is(it.state));
        self.reach_if(is_let_through, Rule::ExcludedStateDoesNotFit);
        let is_second = self.is(row.source[0].own_state().unwrap_or(usize::MAX))
            && !std::ptr::eq(alternative, &row.source[0]);
        self.reach_if(is_second, Rule::SecondActiveAlternative);
    }
}
