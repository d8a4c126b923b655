//! What a machine that is built for the inspector implements and calls.

use core::fmt::{self, Debug};
use core::time::Duration;

use fsm_inspect::probe::{self, Call, Cause, Incident, may_be_on};
pub use fsm_inspect::probe::{Origin, Probed, Queue, Snapshot, Tag, Verdict, declared};

use crate::Outcome;
use crate::engine::chart::Chart;
use crate::engine::deferred::Deferred;
use crate::engine::expiry::Expiry;
use crate::engine::list::List;
use crate::engine::moment::Moment;
use crate::engine::next::Next;
use crate::engine::request::Request;
use crate::engine::time::Time;
use crate::engine::tree::StateId;

/// What the loop needs of a machine with the events `E` in order to report on it. Numbers are
/// those of its description, and a default body stands for a feature that it doesn't use.
pub trait Inspected<E>: Chart + Probed {
    fn as_number(time: Self::Time) -> f64;

    /// `None` if it counts frames.
    fn of_seconds(seconds: f64) -> Option<Self::Time>;

    fn note_event(event: &E, origin: Origin);

    /// The event of this number, if it has no data.
    fn plain_event(_event: u16) -> Option<E> {
        None
    }

    /// The way to the leaf of this number, if its fields have defaults.
    fn default_target(_state: u16) -> Option<Self::Next> {
        None
    }

    /// Notes the deferred events that are dropped at this moment.
    #[inline(always)]
    fn note_expiring(&self, _moment: &Moment<Self::Time>) {}

    #[inline(always)]
    fn has_request(&self) -> bool {
        false
    }
}

/// Takes the verdicts of rows. In a poll it is a constant once the loop has been inlined, so an
/// idle inspector costs a tick the same however many rows there are.
pub struct Probe<T = ()> {
    pub(crate) is_on: bool,
    pub(crate) saw_refusal: bool,
    /// The clock and the length of the last timer that was tested.
    timer: (T, T),
}

impl Probe {
    #[inline(always)]
    pub fn of_event() -> Self {
        Self {
            is_on: may_be_on(),
            saw_refusal: false,
            timer: ((), ()),
        }
    }
}

impl<T: Time> Probe<T> {
    pub(crate) const OFF: Self = Self {
        is_on: false,
        saw_refusal: false,
        timer: (T::ZERO, T::ZERO),
    };
}

impl<T> Probe<T> {
    #[inline(always)]
    pub(crate) fn saw_timer(&mut self, clock: T, length: T) {
        self.timer = (clock, length);
    }

    /// Always false, to follow `||` after the test that failed.
    #[inline(always)]
    pub fn note(&self, row: u16, verdict: Verdict) -> bool {
        if self.is_on {
            probe::verdict(row, verdict);
        }
        false
    }

    #[inline(always)]
    pub fn script(&self, state: u16) {
        if self.is_on {
            probe::script(state);
        }
    }
}

impl<T: Number> Probe<T> {
    /// As `note`.
    #[inline(always)]
    pub fn not_due(&self, row: u16) -> bool {
        if self.is_on {
            probe::not_due(row, self.timer.0.as_number(), self.timer.1.as_number());
        }
        false
    }
}

/// A row's body has chosen the target of this number.
#[inline(always)]
pub fn branch(row: u16, branch: u16) {
    if may_be_on() {
        probe::branch(row, branch);
    }
}

/// This state's script has taken the event.
#[inline(always)]
pub fn heard(state: u16) {
    if may_be_on() {
        probe::heard(state);
    }
}

/// The hook or script that is written here is about to run.
#[inline(always)]
pub fn running(place: &'static declared::Place) {
    if may_be_on() {
        probe::running(place);
    }
}

/// A time, in seconds or in frames.
pub trait Number: Copy {
    fn as_number(self) -> f64;

    fn of_seconds(seconds: f64) -> Option<Self>;
}

macro_rules! numbers {
    ($($time:ty => $convert:expr, $of_seconds:expr);*) => {$(
        impl Number for $time {
            #[inline(always)]
            fn as_number(self) -> f64 {
                $convert(self)
            }

            #[inline(always)]
            fn of_seconds(seconds: f64) -> Option<Self> {
                $of_seconds(seconds)
            }
        }
    )*};
}
numbers!(
    f32 => f64::from, |seconds| Some(seconds as f32);
    f64 => f64::from, Some;
    u32 => f64::from, |_| None;
    u64 => |frames| frames as f64, |_| None;
    Duration => |time: Duration| time.as_secs_f64(), |seconds| Duration::try_from_secs_f64(seconds).ok()
);

/// `(&Shown(value)).or(stand_in)` is the value if its type has `Debug`, and else the stand-in:
/// the compiler tries the method of [`WithDebug`] first.
pub struct Shown<'a, T>(pub &'a T);

pub trait WithDebug<'a> {
    fn or(&self, stand_in: &'a dyn Debug) -> &'a dyn Debug;
}

impl<'a, T: Debug> WithDebug<'a> for Shown<'a, T> {
    fn or(&self, _: &'a dyn Debug) -> &'a dyn Debug {
        self.0
    }
}

pub trait WithoutDebug<'a> {
    fn or(&self, stand_in: &'a dyn Debug) -> &'a dyn Debug {
        stand_in
    }
}

impl<'a, T> WithoutDebug<'a> for &Shown<'a, T> {}

/// Text whose `Debug` has no quotes.
pub struct Plain(pub &'static str);

impl Debug for Plain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// The name of an event that no row names has no place in the description.
pub fn event_name<M: Probed>(event: Option<u16>) -> Plain {
    Plain(event.map_or("_", |event| M::declared().events[usize::from(event)].0))
}

pub use probe::with_own_notes;
pub use probe::{event as note_event, expired as note_expired};

/// Gives `each` the leaf of this lane, unless the lane is vacant.
#[inline(always)]
pub fn occupant<Id: StateId>(leaf: Id, lane: usize, mut each: impl FnMut(u16)) {
    if leaf.lane() == lane {
        each(leaf.index() as u16);
    }
}

/// Notes the clock of a state that is active, or else is the placeholder in a vacant lane.
#[inline(always)]
pub fn note_clock<M: Chart<Time: Number>>(
    machine: &M,
    state: M::Id,
    lane: usize,
    snapshot: &mut Snapshot<'_>,
) {
    if let Some(time) = machine.clock(state).filter(|_| state.lane() == lane) {
        snapshot.clock(state.index() as u16, time.as_number());
    }
}

#[inline(always)]
pub fn note_wait<T: Number + Time>(
    snapshot: &mut Snapshot<'_>,
    state: u16,
    wait: u16,
    timer: T::Clock,
    length: Option<T>,
) {
    snapshot.wait(
        state,
        wait,
        T::read(timer).as_number(),
        length.map(T::as_number),
    );
}

pub fn raised<E, const N: usize>(queue: &List<E, N>) -> impl Iterator<Item = &E> {
    queue.iter()
}

pub fn deferred<E, A, R, const N: usize, const BYTES: usize, const ROOM: usize>(
    queue: &Deferred<E, A, R, N, BYTES, ROOM>,
) -> impl Iterator<Item = &E> {
    queue.kept.iter().map(|kept| &kept.event)
}

/// The events that are dropped at this moment.
pub fn expiring<'a, E, T: Time, R, const N: usize, const BYTES: usize, const ROOM: usize>(
    queue: &'a Deferred<E, Expiry<T>, R, N, BYTES, ROOM>,
    moment: &Moment<T>,
    depth: u16,
) -> impl Iterator<Item = &'a E> {
    let lag = moment.lag;
    let expired = (queue.kept.iter()).filter(move |kept| kept.had_run_out(lag, depth));
    expired.map(|kept| &kept.event)
}

#[inline(always)]
pub fn requested<State>(request: &Request<State>) -> Option<&State> {
    request.0.as_ref().map(|(state, _)| state)
}

pub(super) fn note_outcome<N: Next, E>(outcome: &Outcome<N, E>) {
    match outcome {
        Outcome::Unhandled(_) => probe::incident(Incident::Unhandled),
        Outcome::Deferred => probe::incident(Incident::Deferred),
        Outcome::Refused => probe::incident(Incident::Refused),
        Outcome::Goto(next) if next.has_refusal() => probe::incident(Incident::Refused),
        Outcome::Goto(_) | Outcome::Stay => {}
    }
}

/// What `handle_event` returns, with or without an `error` line.
pub trait Answer {
    fn note(&self);
}

impl<N: Next, E> Answer for Outcome<N, E> {
    fn note(&self) {
        note_outcome(self);
    }
}

impl<T: Answer, X> Answer for Result<T, X> {
    fn note(&self) {
        match self {
            Ok(answer) => answer.note(),
            Err(_) => probe::incident(Incident::Failed),
        }
    }
}

/// A call of `handle_event` by the user, which doesn't go through the loop.
#[inline(always)]
pub fn begin_event<M: Inspected<E>, E>(machine: &mut M, event: &E) -> Option<Call> {
    begin(machine, Cause::HandleEvent).inspect(|_| M::note_event(event, Origin::Sent))
}

#[inline(always)]
pub fn end_event<A: Answer>(machine: &mut impl Probed, call: Option<Call>, answer: A) -> A {
    if call.is_some() {
        answer.note();
    }
    end(machine, call);
    answer
}

/// Opens a tick, and gives its `dt` without any time at a breakpoint that it contains.
#[inline(always)]
pub(crate) fn begin_tick<M: Inspected<E>, E>(
    machine: &mut M,
    dt: M::Time,
) -> (Option<Call>, M::Time) {
    let mut open = Call::begin(machine, Cause::Tick, M::as_number(dt));
    let in_seconds = open.as_mut().filter(|_| M::of_seconds(0.0).is_some());
    let shorter = in_seconds
        .and_then(Call::take_off_halt)
        .and_then(M::of_seconds);
    (open, shorter.unwrap_or(dt))
}

#[inline(always)]
pub fn begin_stop(machine: &mut impl Probed) -> Option<Call> {
    begin(machine, Cause::Stop)
}

#[inline(always)]
fn begin(machine: &mut impl Probed, cause: Cause) -> Option<Call> {
    if may_be_on() {
        Call::begin(machine, cause, 0.0)
    } else {
        None
    }
}

#[inline(always)]
pub fn end(machine: &mut impl Probed, call: Option<Call>) {
    if let Some(call) = call {
        call.end(machine);
    }
}
