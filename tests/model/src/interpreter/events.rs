//! Which rows take an event, and the events that wait.

use std::collections::BTreeSet;

use super::rows::{Attempt, Ending};
use super::user_code::describe;
use super::{Date, Fallible, Interpreter, Move, Rule};
use crate::call::Reply;
use crate::spec::*;

/// A deferred event.
#[derive(Clone, Copy)]
pub struct Kept {
    pub event: Event,
    /// `None` is the whole machine.
    region: Option<StateIndex>,
    /// When it was first deferred.
    pub since: Date,
    lifetime: Option<Ticks>,
    /// The copies that several regions keep of one event have the same.
    serial: usize,
    released: bool,
    /// It has been released without a transition.
    retried: bool,
    /// It waits while more paths than this are suspended.
    pub stack_depth: usize,
}

/// What the rows made of an event.
#[derive(Default)]
pub struct Verdict {
    pub moves: Vec<Move>,
    pub refused: bool,
    stayed: bool,
    /// How many copies have been deferred.
    kept: usize,
    found_no_room: bool,
}

impl Verdict {
    /// The event is gone, so it doesn't come back.
    pub fn of_failure() -> Self {
        Self {
            stayed: true,
            ..Self::default()
        }
    }

    /// As `handle_event` gives it.
    pub fn reply(&self, event: Event) -> Reply {
        let mut named: Vec<_> = self.moves.iter().flat_map(|it| it.target.named()).collect();
        named.sort();
        match self {
            _ if !self.moves.is_empty() => Reply::DroppedTransition(named),
            _ if self.refused => Reply::Refused,
            _ if self.kept > 0 => Reply::Deferred,
            _ if self.stayed => Reply::Stay,
            _ => Reply::Unhandled(describe(event)),
        }
    }
}

/// An event on its way down the rows.
struct Offer {
    event: Event,
    /// As it was in the queue, unless it is new.
    earlier: Option<Kept>,
    serial: usize,
    /// The place in the queue that it gets if it is deferred.
    position: usize,
    /// The states of the rows that matched, with all that is active in them.
    taken: Vec<StateIndex>,
}

impl<'a> Interpreter<'a> {
    pub(super) fn has_waiting_event(&self) -> bool {
        !self.raised.is_empty() || self.first_released().is_some()
    }

    fn first_released(&self) -> Option<usize> {
        let is_ready = |kept: &Kept| kept.released && kept.stack_depth == self.suspended.len();
        self.deferred.iter().position(is_ready)
    }

    pub(super) fn handle_waiting_event(&mut self) -> Fallible {
        self.reach_if(self.tally.failure.is_some(), Rule::EventHandledAfterFailure);
        let (verdict, is_released) = if let Some(event) = self.raised.pop_front() {
            self.reach(Rule::RaisedEvent);
            (self.offer_new(event), false)
        } else {
            let position = self.first_released().expect("an event is waiting");
            // It isn't dropped yet, as an earlier moment may still take it.
            if self.had_expired(&self.deferred[position], self.start()) {
                self.deferred[position].released = false;
                return Ok(());
            }
            (self.offer_again(position), true)
        };
        let verdict = self.survive(verdict)?.unwrap_or_default();
        let is_free =
            is_released && verdict.kept > 0 && verdict.moves.is_empty() && !verdict.refused;
        self.tally.steps += usize::from(!is_free);
        self.take(&verdict.moves)
    }

    pub(super) fn offer_new(&mut self, event: Event) -> Fallible<Verdict> {
        self.dispatch(self.new_offer(event))
    }

    fn offer_again(&mut self, position: usize) -> Fallible<Verdict> {
        let kept = self.deferred.remove(position);
        let event = kept.event;
        let verdict = self.dispatch(Offer {
            earlier: Some(kept),
            serial: kept.serial,
            position,
            ..self.new_offer(event)
        })?;
        let rule = match verdict.reply(event) {
            Reply::Deferred => Rule::DeferredAgain,
            Reply::Unhandled(_) => Rule::DeferredUnhandled,
            _ => Rule::DeferredTaken,
        };
        self.reach(rule);
        Ok(verdict)
    }

    /// A failure drops the targets of all the rows, so none of them counts as refused.
    fn dispatch(&mut self, offer: Offer) -> Fallible<Verdict> {
        let had_refusal = self.tally.refused;
        (self.try_rows(offer)).inspect_err(|_| self.tally.refused = had_refusal)
    }

    fn try_rows(&mut self, mut offer: Offer) -> Fallible<Verdict> {
        let (event, mut verdict) = (offer.event, Verdict::default());
        for index in self.spec.row_order() {
            let Some(attempt) = self.take_leaves(index, &mut offer)? else {
                continue;
            };
            if let Body::Defer(deferral) = attempt.row.body {
                self.defer(attempt, &mut offer, deferral, &mut verdict)?;
                continue;
            }
            let collides =
                |target| (verdict.moves.iter()).any(|it| self.collide(&it.target, target));
            if self.reach_if(attempt.row.targets().any(collides), Rule::RowLoses) {
                continue;
            }
            match self.run_body(attempt, Some(event))? {
                Ending::Go(next) => verdict.moves.push(next),
                Ending::Stay => verdict.stayed = true,
                Ending::Refused => verdict.refused = true,
            }
        }
        let listeners = self.listeners(&offer);
        for &state in &listeners {
            self.hear(state);
            verdict.stayed = true;
        }
        offer.taken.extend(listeners);
        self.reach_if(verdict.moves.len() > 1, Rule::SeveralRowsMove);
        self.reach_if(verdict.kept > 1, Rule::SeveralRegionsDefer);
        let is_shared = !verdict.moves.is_empty() && verdict.kept > 0;
        self.reach_if(is_shared, Rule::DeferredWhileAnotherMoves);
        if let Some(kept) = offer
            .earlier
            .filter(|it| it.retried && offer.taken.is_empty())
        {
            self.reach(Rule::DeferredStaysUntaken);
            self.keep(kept, &mut offer, &mut verdict);
        }
        if verdict.found_no_room || matches!(verdict.reply(event), Reply::Unhandled(_)) {
            self.run_on_unhandled(event)?;
        }
        Ok(verdict)
    }

    pub(super) fn accepts(&mut self, event: Event) -> Fallible<bool> {
        let mut offer = self.new_offer(event);
        for index in self.spec.row_order() {
            let Some(attempt) = self.take_leaves(index, &mut offer)? else {
                continue;
            };
            if !self.reach_if(
                matches!(attempt.row.body, Body::Defer(_)),
                Rule::AcceptsSkipsDefer,
            ) {
                self.reach(Rule::Accepts);
                return Ok(true);
            }
        }
        Ok(!self.listeners(&offer).is_empty())
    }

    /// The states whose scripts take the event, once the rows have had their turn.
    fn listeners(&self, offer: &Offer) -> Vec<StateIndex> {
        let region = offer.earlier.and_then(|it| it.region);
        let takes = |&state: &StateIndex| {
            let script = self.active[&state].script.as_ref();
            script.is_some_and(|it| it.waits_for(offer.event))
                && region.is_none_or(|region| self.spec.nested(state, region))
                && !self
                    .active_within(state)
                    .iter()
                    .any(|it| offer.taken.contains(it))
        };
        self.active.keys().copied().filter(takes).collect()
    }

    /// Tries the row, and says by which alternative it matched.
    fn take_leaves(&mut self, index: usize, offer: &mut Offer) -> Fallible<Option<Attempt<'a>>> {
        let trigger = &self.spec.rows[index].trigger;
        if !matches!(trigger, Trigger::Event(pattern) if pattern.matches(offer.event)) {
            return Ok(None);
        }
        for attempt in self.attempts(index) {
            let own = attempt.alternative.own_state();
            let is_elsewhere = (own.zip(offer.earlier.and_then(|it| it.region)))
                .is_some_and(|(a, b)| !self.spec.nested(a, b));
            let wanted = own.map_or(self.active_states(), |own| self.active_within(own));
            if self.reach_if(is_elsewhere, Rule::DeferredForAnotherRegion)
                || wanted.iter().any(|state| offer.taken.contains(state))
            {
                continue;
            }
            self.blame_row(attempt);
            if self.source_matches(attempt) && self.guard_holds(attempt)? {
                offer.taken.extend(wanted);
                return Ok(Some(attempt));
            }
        }
        Ok(None)
    }

    fn defer(
        &mut self,
        attempt: Attempt,
        offer: &mut Offer,
        deferral: Deferral,
        verdict: &mut Verdict,
    ) -> Fallible {
        let standing = offer
            .earlier
            .filter(|it| it.retried)
            .and_then(|it| it.lifetime);
        let lifetime = match deferral.lifetime {
            Some(Delay::Drawn) if standing.is_some() => standing,
            lifetime => lifetime.map(|it| self.read(it)).transpose()?,
        };
        let mut events: BTreeSet<_> = self.deferred.iter().map(|it| it.serial).collect();
        events.insert(offer.serial);
        if self.reach_if(events.len() > self.spec.queue, Rule::DeferredQueueFull) {
            verdict.found_no_room = true;
            return Ok(());
        }
        self.reach(Rule::Deferred);
        let path = attempt
            .alternative
            .own_state()
            .map(|own| self.spec.path(own));
        let of_row = (path.into_iter().flatten()).rfind(|&state| self.spec.is_region(state));
        let regions = of_row
            .into_iter()
            .chain(offer.earlier.and_then(|it| it.region));
        let copy = Kept {
            event: offer.event,
            region: regions.max_by_key(|&region| self.spec.path(region).len()),
            since: offer.earlier.map_or(self.start(), |it| it.since),
            lifetime,
            serial: offer.serial,
            retried: false,
            released: false,
            stack_depth: self.suspended.len(),
        };
        self.keep(copy, offer, verdict);
        Ok(())
    }

    fn keep(&mut self, mut copy: Kept, offer: &mut Offer, verdict: &mut Verdict) {
        (copy.released, copy.retried) = (false, false);
        verdict.kept += 1;
        if offer.earlier.is_some() && self.had_expired(&copy, self.start()) {
            return;
        }
        self.deferred.insert(offer.position, copy);
        offer.position += 1;
    }

    fn new_offer(&self, event: Event) -> Offer {
        Offer {
            event,
            earlier: None,
            serial: self.deferred.last().map_or(0, |it| it.serial + 1),
            position: self.deferred.len(),
            taken: Vec::new(),
        }
    }

    pub(super) fn release_deferred_events(&mut self) {
        for kept in &mut self.deferred {
            (kept.released, kept.retried) = (true, false);
            kept.stack_depth = kept.stack_depth.min(self.suspended.len());
        }
    }

    pub(super) fn retry_deferred_events(&mut self) {
        for position in 0..self.deferred.len() {
            let kept = &mut self.deferred[position];
            if !kept.released && kept.stack_depth == self.suspended.len() {
                (kept.released, kept.retried) = (true, true);
                self.reach(Rule::DeferredRetries);
            }
        }
    }

    /// A limit of zero lasts until some time has passed.
    fn had_expired(&self, kept: &Kept, date: Date) -> bool {
        let is_over = |lifetime| kept.since + Date::from(lifetime) <= date && kept.since < date;
        kept.stack_depth == self.suspended.len() && kept.lifetime.is_some_and(is_over)
    }

    pub(super) fn deferral_deadlines(&self) -> impl Iterator<Item = Date> {
        let active = (self.deferred.iter()).filter(|kept| kept.stack_depth == self.suspended.len());
        active.filter_map(|kept| Some(kept.since + Date::from(kept.lifetime.filter(|&it| it > 0)?)))
    }

    pub(super) fn drop_expired_events(&mut self) {
        for kept in std::mem::take(&mut self.deferred) {
            if !self.reach_if(
                self.had_expired(&kept, self.moment.date),
                Rule::DeferredExpires,
            ) {
                self.deferred.push(kept);
            }
        }
    }
}
