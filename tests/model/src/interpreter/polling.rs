//! The rows without an event, and requests.

use super::rows::{Attempt, Ending};
use super::{Fallible, Interpreter, Move, Rule};
use crate::spec::*;

/// What a visit to a row's own state remembers of that row.
#[derive(Default)]
pub struct Marks {
    used_up: bool,
    held_back: bool,
    /// The clock at the last poll that reached the row.
    last_seen: Ticks,
    /// A length that is read only once.
    drawn: Option<Ticks>,
    /// For how long the guard of an `if .. for` has held.
    stretch: Option<Ticks>,
}

impl Marks {
    pub fn advance(&mut self, dt: Ticks) {
        self.stretch = self.stretch.map(|stretch| stretch + dt);
    }
}

/// A transition, and the overshoot that it hands on.
type Firing = Option<(Move, Ticks)>;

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
            if let Some((next, overshoot)) = self.poll_row(index, &mut holding)? {
                let request = self.request.take();
                self.reach_if(request.is_some(), Rule::RequestDropped);
                self.take(&[next], overshoot)?;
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
        self.take(&moves, 0).map(|()| true)
    }

    /// A row's body runs at most once in a poll.
    fn poll_row(&mut self, index: usize, holding: &mut Vec<&'a Row>) -> Fallible<Firing> {
        let mut attempts = self.attempts(index);
        // Without regions, only the first alternative that is active counts.
        if !self.spec.has_regions() {
            attempts.truncate(1);
        }
        for attempt in attempts {
            let bodies = self.tally.bodies;
            let firing = match attempt.row.trigger {
                Trigger::Event(_) => break,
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
                return Ok(firing);
            }
        }
        Ok(None)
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
        self.fire(attempt, 0)
    }

    fn poll_timer(&mut self, attempt: Attempt, delay: Delay) -> Fallible<Firing> {
        let clock = self.visit(attempt.state).clock;
        let marks = self.marks(attempt);
        let (used_up, drawn) = (marks.used_up, marks.drawn);
        if self.reach_if(used_up, Rule::OncePerVisitUsedUp) {
            return Ok(None);
        }
        self.reach_if(drawn.is_some(), Rule::DrawnLengthKept);
        let length = match (drawn, delay) {
            (Some(length), _) | (_, Delay::Fixed(length)) => Some(length),
            _ if self.patterns_fit(attempt) => Some(self.read(delay)?),
            _ => None,
        };
        let marks = self.marks(attempt);
        let last_seen = std::mem::replace(&mut marks.last_seen, clock);
        let Some(length) = length else {
            return Ok(None);
        };
        if matches!(attempt.row.trigger, Trigger::AfterOnce(_)) || matches!(delay, Delay::Drawn) {
            marks.drawn = Some(length);
        }
        let Some(overshoot) = clock.checked_sub(length) else {
            return Ok(None);
        };
        if !marks.held_back && last_seen > 0 && last_seen >= length {
            marks.held_back = true;
            self.reach(Rule::TimerHeldByItsLength);
        }
        self.fire_once(attempt, overshoot)
    }

    fn poll_done(&mut self, attempt: Attempt) -> Fallible<Firing> {
        let mut awaited: Vec<_> = attempt.alternative.required().map(|it| it.state).collect();
        awaited.retain(|&state| self.spec.can_finish(state));
        self.reach_if(awaited.len() > 1, Rule::Join);
        if awaited.is_empty() || attempt.alternative.own.is_none() {
            awaited.push(attempt.state);
        }
        let has_finished = |state| self.active.get(state).is_some_and(|it| it.finished);
        if !awaited.iter().all(has_finished) || self.marks(attempt).used_up {
            return Ok(None);
        }
        let script = self.visit(attempt.state).script.as_ref();
        let overshoot = script.map_or(0, |script| script.overshoot());
        let firing = self.fire_once(attempt, overshoot)?;
        if let Some((_, handed_on)) = firing {
            self.reach(if handed_on > 0 {
                Rule::DoneHandsOnOvershoot
            } else {
                Rule::DoneFires
            });
        }
        Ok(firing)
    }

    /// For an `after` or `done` row that is due.
    fn fire_once(&mut self, attempt: Attempt, overshoot: Ticks) -> Fallible<Firing> {
        let held_back = std::mem::replace(&mut self.marks(attempt).held_back, true);
        let matches = self.source_matches(attempt) && self.guard_holds(attempt)?;
        let firing = match matches {
            true => self.fire(attempt, if held_back { 0 } else { overshoot })?,
            false => None,
        };
        // If the transition leaves the state, the marks go with the visit.
        self.marks(attempt).used_up =
            firing.is_some() || (matches && attempt.row.targets().next().is_none());
        if firing.is_some() && overshoot > 0 {
            self.reach(if held_back {
                Rule::OvershootHeldBack
            } else {
                Rule::OvershootHandedOn
            });
        }
        Ok(firing)
    }

    fn poll_stretch(&mut self, attempt: Attempt, delay: Delay) -> Fallible<Firing> {
        if !(self.source_matches(attempt) && self.guard_holds(attempt)?) {
            let ended = std::mem::take(self.marks(attempt));
            self.reach_if(ended.stretch > Some(0), Rule::StretchBroken);
            return Ok(None);
        }
        let marks = self.marks(attempt);
        let (stretch, used_up) = (*marks.stretch.get_or_insert(0), marks.used_up);
        if self.reach_if(used_up, Rule::StretchUsedUp) {
            return Ok(None);
        }
        let length = self
            .marks(attempt)
            .drawn
            .map_or_else(|| self.read(delay), Ok)?;
        self.marks(attempt).drawn = matches!(delay, Delay::Drawn).then_some(length);
        if stretch < length {
            return Ok(None);
        }
        self.reach(Rule::StretchFires);
        self.marks(attempt).used_up = true;
        self.fire(attempt, 0)
    }

    fn fire(&mut self, attempt: Attempt, overshoot: Ticks) -> Fallible<Firing> {
        Ok(match self.run_body(attempt, None)? {
            Ending::Go(next) => Some((next, overshoot)),
            Ending::Stay | Ending::Refused => None,
        })
    }

    fn marks(&mut self, attempt: Attempt) -> &mut Marks {
        (self.visit(attempt.state).marks.entry(attempt.index)).or_default()
    }
}
