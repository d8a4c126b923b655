//! Tells the inspector of each thing that the loop has a machine do.

use fsm_inspect::probe::{self, Incident, Origin};

use super::generated::{Inspected, note_outcome};
use crate::Outcome;
use crate::engine::moment::Moment;
use crate::engine::next::Next;
use crate::engine::poll::Polled;
use crate::engine::time::Time;
use crate::engine::witness::Source;

/// Who sent the call's own event, if the call is watched.
#[derive(Clone, Copy)]
pub struct Witness(Option<Origin>);

impl Witness {
    pub const NOBODY: Self = Self(None);
    pub(crate) const OF_GAME: Self = Self(Some(Origin::Sent));
    pub(crate) const OF_PAGE: Self = Self(Some(Origin::Page));

    #[inline(always)]
    fn is_on(self) -> bool {
        self.0.is_some()
    }

    #[inline(always)]
    fn incident(self, has_happened: bool, incident: Incident) {
        if self.is_on() && has_happened {
            probe::incident(incident);
        }
    }

    #[inline(always)]
    pub fn moment<M: Inspected<E>, E>(self, machine: &M, moment: &Moment<M::Time>) {
        if self.is_on() {
            probe::moment(M::as_number(Time::read(moment.lag)));
            machine.note_expiring(moment);
        }
    }

    #[inline(always)]
    pub fn event<M: Inspected<E>, E>(self, _: &M, event: &E, source: Source) {
        match (self.0, source) {
            (None, _) => {}
            (Some(sender), Source::Sent) => M::note_event(event, sender),
            (Some(_), Source::Raised) => M::note_event(event, Origin::Raised),
            (Some(_), Source::Released) => M::note_event(event, Origin::Released),
        }
    }

    #[inline(always)]
    pub fn outcome<N: Next, E>(self, outcome: &Outcome<N, E>) {
        if self.is_on() {
            note_outcome(outcome);
        }
    }

    /// Says whether a request waits.
    #[inline(always)]
    pub fn polling<M: Inspected<E>, E>(self, machine: &M, moment: &mut Moment<M::Time>) -> bool {
        moment.probe.is_on = self.is_on();
        if self.is_on() {
            probe::poll();
        }
        machine.has_request()
    }

    #[inline(always)]
    pub fn polled<M: Inspected<E>, E>(
        self,
        machine: &M,
        moment: &mut Moment<M::Time>,
        had_request: bool,
        polled: &Polled<M::Next>,
    ) {
        let is_taken = matches!(polled, Polled::Request(_));
        let is_dropped = had_request && !is_taken && !machine.has_request();
        self.incident(
            core::mem::take(&mut moment.probe.saw_refusal),
            Incident::Refused,
        );
        self.incident(is_taken, Incident::RequestTaken);
        self.incident(is_dropped, Incident::RequestDropped);
    }

    #[inline(always)]
    pub fn dropping_request<M: Inspected<E>, E>(self, machine: &M) {
        self.incident(machine.has_request(), Incident::RequestDropped);
    }

    #[inline(always)]
    pub fn moved<M: Inspected<E>, E>(self, machine: &M) {
        if self.is_on() {
            probe::moved(machine);
        }
    }

    #[inline(always)]
    pub fn refused(self) {
        self.incident(true, Incident::Refused);
    }

    #[inline(always)]
    pub fn recovering(self) {
        self.incident(true, Incident::Recovering);
    }

    /// Some of the user's code has just given one.
    #[cold]
    pub fn error() {
        if probe::may_be_on() {
            probe::incident(Incident::Error);
        }
    }

    /// For a machine that is run, which comes to its parent's moment.
    #[inline(always)]
    pub fn expiring<M: Inspected<E>, E>(machine: &M, moment: &Moment<M::Time>) {
        if probe::may_be_on() {
            machine.note_expiring(moment);
        }
    }

    #[inline(always)]
    pub fn hit_limit(self) {
        self.incident(true, Incident::StepLimit);
    }
}
