//! The rows without an event, and requests.

use super::rows::{Attempt, Ending};
use super::{Date, Fallible, Interpreter, Move, Rule};
use crate::spec::*;

/// What a visit to a row's own state remembers of that row.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    used_up: bool,
    /// The clock at the last poll that reached the row.
    last_seen: Ticks,
    /// A length that is read only once.
    drawn: Option<Ticks>,
    /// Since when the guard of an `if .. for` has held.
    pub stretch: Option<Date>,
}

type Firing = Option<Move>;

impl<'a> Interpreter<'a> {
    /// Returns whether it took a transition.
    pub(super) fn poll(&mut self) -> Fallible<bool> {
        // The interrupts that hold others back.
        let mut holding = Vec::new();
        for index in self.spec.row_order() {
            let priority = self.spec.rows[index].priority;
            if self.request.is_some_and(|(_, it)| it >= priority) && self.take_request(&holding)? {
                return Ok(true);
            }
            if let Some(next) = self.poll_row(index, &mut holding)? {
                let request = self.request.take();
                self.reach_if(request.is_some(), Rule::RequestDropped);
                self.take(&[next])?;
                return Ok(true);
            }
        }
        self.take_request(&holding)
    }

    fn take_request(&mut self, holding: &[&Row]) -> Fallible<bool> {
        let Some((leaf, _)) = self.request.take() else {
            return Ok(false);
        };
        let moves = [Move::from(leaf)];
        let is_held_back = self.is_held_back(&[&moves[0].target], holding);
        if self.reach_if(is_held_back, Rule::RequestHeldBack) {
            return Ok(false);
        }
        self.reach_if(!holding.is_empty(), Rule::RequestInAnotherRegionGoesOn);
        if !self.allows(&moves) {
            self.reach(Rule::RequestRefused);
            return Ok(false);
        }
        self.reach(Rule::RequestTaken);
        self.take(&moves).map(|()| true)
    }

    /// A row's body runs at most once in a poll.
    fn poll_row(&mut self, index: usize, holding: &mut Vec<&'a Row>) -> Fallible<Firing> {
        for attempt in self.polled_attempts(index) {
            let is_of_a_state =
                attempt.alternative.own.is_some() || !matches!(attempt.row.trigger, Trigger::None);
            if is_of_a_state && !self.has_begun(attempt.state) {
                continue;
            }
            self.blame_row(attempt);
            let bodies = self.tally.bodies;
            let firing = match attempt.row.trigger {
                Trigger::Event(_) | Trigger::Failed(_) => None,
                Trigger::None => {
                    if self.untriggered_matches(attempt, holding)? {
                        return self.fire_untriggered(attempt, holding);
                    }
                    None
                }
                Trigger::After(delay) | Trigger::AfterOnce(delay) => {
                    self.poll_timer(attempt, delay)?
                }
                Trigger::For(delay) => self.poll_stretch(attempt, delay)?,
                Trigger::Done => self.poll_done(attempt)?,
            };
            if self.tally.bodies > bodies {
                self.moment.polls_again |= self.has_come_before_another(attempt);
                if firing.is_none() && attempt.row.targets().next().is_some() {
                    self.pass_over_timers(index);
                }
                return Ok(firing);
            }
        }
        self.end_hidden_stretches(index);
        Ok(None)
    }

    /// A guard isn't known to hold for an alternative that an earlier one hides.
    fn end_hidden_stretches(&mut self, index: usize) {
        let tried = self.polled_attempts(index);
        for attempt in self.attempts(index) {
            let is_hidden = tried.iter().all(|it| it.state != attempt.state);
            if is_hidden && matches!(attempt.row.trigger, Trigger::For(_)) {
                *self.marks(attempt) = Marks::default();
            }
        }
    }

    /// Whether a row that fires once in each visit has a later alternative that may be active too.
    fn has_come_before_another(
        &self,
        Attempt {
            row,
            alternative,
            state,
            ..
        }: Attempt,
    ) -> bool {
        let later = row
            .source
            .iter()
            .skip_while(|it| !std::ptr::eq(*it, alternative));
        let mut others = later
            .filter_map(Alternative::own_state)
            .filter(|&it| it != state);
        !matches!(row.trigger, Trigger::None | Trigger::For(_))
            && row.targets().next().is_none()
            && self.spec.has_regions()
            && others.any(|it| !self.spec.exclusive(it, state))
    }

    /// The alternatives that a body has come before, and stayed, have had their moment.
    fn pass_over_timers(&mut self, index: usize) {
        for attempt in self.polled_attempts(index) {
            if matches!(
                attempt.row.trigger,
                Trigger::After(_) | Trigger::AfterOnce(_)
            ) {
                let began = self.visit(attempt.state).began;
                self.marks(attempt).last_seen = self.time_since(began);
            }
        }
    }

    fn polled_attempts(&self, index: usize) -> Vec<Attempt<'a>> {
        let mut attempts = self.attempts(index);
        attempts.retain(|it| !matches!(it.row.trigger, Trigger::Event(_) | Trigger::Failed(_)));
        // Without regions, only the first alternative that is active counts.
        if !self.spec.has_regions() {
            attempts.truncate(1);
        }
        attempts
    }

    fn untriggered_matches(&mut self, attempt: Attempt, holding: &[&Row]) -> Fallible<bool> {
        if !self.source_matches(attempt) {
            return Ok(false);
        }
        if !holding.is_empty() && !self.interrupting_targets(attempt.row).is_empty() {
            if self.is_held_back(&Vec::from_iter(attempt.row.targets()), holding) {
                self.reach(Rule::InterruptHeldBack);
                return Ok(false);
            }
            self.reach(Rule::InterruptInAnotherRegionGoesOn);
        }
        self.guard_holds(attempt)
    }

    fn fire_untriggered(
        &mut self,
        attempt: Attempt<'a>,
        holding: &mut Vec<&'a Row>,
    ) -> Fallible<Firing> {
        let interrupting = self.interrupting_targets(attempt.row);
        if interrupting.iter().any(|target| self.has_arrived(target)) {
            holding.push(attempt.row);
            return Ok(None);
        }
        self.reach_if(!interrupting.is_empty(), Rule::InterruptFires);
        let is_choice = attempt.row.guard.is_some()
            && (attempt.alternative.own_state()).is_some_and(|own| self.spec.is_choice(own));
        let is_timely = self.moment.is_stirred && (attempt.row.guard.is_none() || is_choice);
        self.reach_if(
            is_timely && is_choice && self.moment.date < self.now,
            Rule::ChoiceAtMoment,
        );
        self.fire(attempt, is_timely)
    }

    /// The `after` and `for` rows that are counting: each with when it began, and its length.
    fn running_timers(&mut self) -> Vec<(Attempt<'a>, Date, Delay)> {
        let attempts = (0..self.spec.rows.len()).flat_map(|index| self.polled_attempts(index));
        let attempts: Vec<_> = attempts.collect();
        let running = |attempt: Attempt<'a>| {
            let marks = *self.marks(attempt);
            let (delay, began) = match attempt.row.trigger {
                Trigger::After(delay) | Trigger::AfterOnce(delay) => {
                    (delay, self.visit(attempt.state).began)
                }
                Trigger::For(delay) if self.source_matches(attempt) => (delay, marks.stretch?),
                _ => return None,
            };
            let lacks_length = is_read_once(attempt.row, delay) && marks.drawn.is_none();
            (!marks.used_up && !lacks_length).then_some((attempt, began, delay))
        };
        attempts.into_iter().filter_map(running).collect()
    }

    /// Of those that have yet to be found due.
    pub(super) fn timer_deadlines(&mut self) -> Vec<Date> {
        let timers = self.running_timers().into_iter();
        let deadline = |(attempt, began, delay): (Attempt<'a>, Date, Delay)| {
            if !self.patterns_fit(attempt) {
                return None;
            }
            let marks = *self.marks(attempt);
            let length = marks.drawn.or_else(|| self.read(delay).ok())?;
            (marks.last_seen < length).then_some(began + Date::from(length))
        };
        timers.filter_map(deadline).collect()
    }

    /// Whatever has run out by now, or is later found to have, is then only overdue.
    pub(super) fn use_up_timers(&mut self) {
        for (attempt, began, _) in self.running_timers() {
            self.marks(attempt).last_seen = self.time_since(began);
        }
    }

    /// If the timer is due, whether it has run out only now.
    fn due(&mut self, attempt: Attempt, delay: Delay, began: Date) -> Fallible<Option<bool>> {
        let drawn = self.marks(attempt).drawn;
        self.reach_if(drawn.is_some(), Rule::DrawnLengthKept);
        let length = match drawn {
            _ if !self.patterns_fit(attempt) => None,
            None => Some(self.read(delay)?),
            drawn => drawn,
        };
        let (clock, date) = (self.time_since(began), self.moment.date);
        let marks = self.marks(attempt);
        let last_seen = std::mem::replace(&mut marks.last_seen, clock);
        if is_read_once(attempt.row, delay) {
            marks.drawn = drawn.or(length);
        }
        let length = length.filter(|&length| began + Date::from(length) <= date);
        Ok(length.map(|length| last_seen < length))
    }

    fn poll_timer(&mut self, attempt: Attempt, delay: Delay) -> Fallible<Firing> {
        let (used_up, began) = (self.marks(attempt).used_up, self.visit(attempt.state).began);
        if self.reach_if(used_up, Rule::OncePerVisitUsedUp) {
            return Ok(None);
        }
        let Some(is_fresh) = self.due(attempt, delay, began)? else {
            return Ok(None);
        };
        let (is_stirred, is_past) = (self.moment.is_stirred, self.moment.date < self.now);
        let firing = self.fire_once(attempt, is_fresh || is_stirred)?;
        if firing.is_some() && is_past {
            self.reach(match (is_fresh, is_stirred) {
                (true, _) => Rule::TimerBeginsAtMoment,
                (false, true) => Rule::HeldTimerFreedAtMoment,
                (false, false) => Rule::HeldTimerBeginsInPresent,
            });
        }
        Ok(firing)
    }

    fn poll_done(&mut self, attempt: Attempt) -> Fallible<Firing> {
        let mut awaited: Vec<_> = attempt.alternative.required().map(|it| it.state).collect();
        awaited.retain(|&state| self.spec.can_finish(state));
        self.reach_if(awaited.len() > 1, Rule::Join);
        if awaited.is_empty() || attempt.alternative.own.is_none() {
            awaited.push(attempt.state);
        }
        if !awaited.iter().all(|&it| self.has_finished(Some(it))) || self.marks(attempt).used_up {
            return Ok(None);
        }
        let Alternative { own, conditions } = attempt.alternative;
        let waits_for_more = !conditions.is_empty()
            || own.is_some_and(|it| matches!(it.field, Some(FieldPattern::AtMost(..))));
        let is_freed = waits_for_more && attempt.row.guard.is_none() && self.moment.is_stirred;
        let any = |is_so| awaited.iter().any(|&it| self.any_finisher(it, is_so));
        let is_timely = is_freed || any(|it| it.has_just_finished);
        let is_ahead = any(|it| it.has_finished_ahead);
        let is_late = is_timely && is_ahead && self.moment.date < self.now;
        let is_timely = is_timely && !self.reach_if(is_late, Rule::JoinBeginsWithItsLast);
        let is_derived = awaited
            .iter()
            .any(|it| !self.active[it].finished && !self.spec.is_leaf(*it));
        self.reach_if(is_derived, Rule::ParentFinishesByChildren);
        let firing = self.fire_once(attempt, is_timely)?;
        if firing.is_some() {
            self.reach(match is_timely && self.moment.date < self.now {
                true => Rule::DoneAtMoment,
                false => Rule::DoneFires,
            });
        }
        Ok(firing)
    }

    /// For an `after` or `done` row that is due.
    fn fire_once(&mut self, attempt: Attempt, is_timely: bool) -> Fallible<Firing> {
        if !(self.source_matches(attempt) && self.guard_holds(attempt)?) {
            return Ok(None);
        }
        let firing = self.fire(attempt, is_timely)?;
        // If the transition leaves the state, the marks go with the visit.
        self.marks(attempt).used_up = firing.is_some() || attempt.row.targets().next().is_none();
        Ok(firing)
    }

    fn poll_stretch(&mut self, attempt: Attempt, delay: Delay) -> Fallible<Firing> {
        let now = self.now;
        if !(self.source_matches(attempt) && self.guard_holds(attempt)?) {
            let ended = std::mem::take(self.marks(attempt));
            self.reach_if(
                ended.stretch.is_some_and(|it| it < now),
                Rule::StretchBroken,
            );
            return Ok(None);
        }
        let marks = self.marks(attempt);
        let (began, used_up) = (*marks.stretch.get_or_insert(now), marks.used_up);
        if self.reach_if(used_up, Rule::StretchUsedUp) || self.due(attempt, delay, began)?.is_none()
        {
            return Ok(None);
        }
        self.reach(Rule::StretchFires);
        self.marks(attempt).used_up = true;
        self.fire(attempt, false)
    }

    fn fire(&mut self, attempt: Attempt, is_timely: bool) -> Fallible<Firing> {
        let source = attempt.alternative;
        let required = source.required().skip(usize::from(source.own.is_some()));
        let is_ahead =
            (required.chain(source.excluded())).any(|it| self.changed_ahead.contains(&it.state));
        let is_ahead = self.reach_if(is_timely && is_ahead, Rule::ConditionCameInPresent);
        self.begin(is_timely && !is_ahead);
        if let Ending::Go(next) = self.run_body(attempt, None)? {
            return Ok(Some(next));
        }
        self.moment.is_timely = false;
        Ok(None)
    }

    fn marks(&mut self, attempt: Attempt) -> &mut Marks {
        (self.visit(attempt.state).marks.entry(attempt.index)).or_default()
    }
}

fn is_read_once(row: &Row, delay: Delay) -> bool {
    matches!(row.trigger, Trigger::AfterOnce(_)) || matches!(delay, Delay::Drawn)
}
