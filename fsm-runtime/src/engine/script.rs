//! Where each active script has got to.

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Range, RangeInclusive};

use super::clock::Clock;
use super::moment::{Finisher, Moment};
use super::order::Ran;
use super::time::Time;

/// A script's position is 0 before it begins, then the number of its wait, or one of these two.
pub const ENDED: u16 = u16::MAX;
/// It failed or panicked. While it runs it has this position too, so that it stays there if it does.
pub const STOPPED: u16 = u16::MAX - 1;

/// The positions of the scripts, and the counters of the `for` loops that they wait in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scripts<const SCRIPTS: usize, const COUNTERS: usize> {
    pub at: [u16; SCRIPTS],
    pub counters: [Counter; COUNTERS],
}

impl<const SCRIPTS: usize, const COUNTERS: usize> Scripts<SCRIPTS, COUNTERS> {
    pub const NONE: Self = Self {
        at: [0; SCRIPTS],
        counters: [Counter::NONE; COUNTERS],
    };

    /// Leaves the script at this wait.
    #[inline(always)]
    pub fn wait(&mut self, script: usize, wait: u16) {
        self.at[script] = wait;
    }

    #[inline(always)]
    pub fn run(&mut self, script: usize) {
        self.at[script] = STOPPED;
    }

    /// Moves a script past a `run` whose machine has ended, and says whether that took a step.
    #[inline(always)]
    pub fn ran<T: Time>(
        &mut self,
        script: usize,
        ran: Ran,
        timer: &mut T::Clock,
        moment: &Moment<T>,
    ) -> bool {
        match ran {
            Ran::Nothing => false,
            Ran::Step => true,
            Ran::ToEnd => self.hear(script, timer, moment),
        }
    }

    /// Moves a script that waits for an event to the position for having taken it. Always true.
    #[inline(always)]
    pub fn hear<T: Time>(
        &mut self,
        script: usize,
        timer: &mut T::Clock,
        moment: &Moment<T>,
    ) -> bool {
        self.at[script] += 1;
        *timer = moment.start();
        true
    }

    /// Ends the script, unless it has stopped at a wait. Always true.
    #[inline(always)]
    pub fn went_on<T: Time, const BYTES: usize>(
        &mut self,
        script: usize,
        timer: &mut T::Clock,
        mut state: Finisher<'_, T, BYTES>,
    ) -> bool {
        if self.at[script] == STOPPED {
            (self.at[script], *timer) = (ENDED, Clock::ZERO);
            state.finish();
        }
        true
    }

    /// Whether the script's timer runs.
    #[inline(always)]
    pub fn is_live(&self, script: usize) -> bool {
        self.at[script] < STOPPED
    }
}

/// A `for` loop over integers of any type, which the macro can't know. Bytes, so that it asks
/// no alignment of the machine.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Counter {
    value: [u8; 16],
    left: [u8; 8],
}

impl Counter {
    pub const NONE: Self = Self::new(0, 0);
    /// More than any game will run, and no more than every save format can hold.
    pub const MOST_ROUNDS: u64 = i64::MAX as u64;

    pub const fn new(value: i128, left: u64) -> Self {
        Self {
            value: value.to_le_bytes(),
            left: left.to_le_bytes(),
        }
    }

    /// The counter in this round. A `u128` is kept as its bits.
    pub const fn value(self) -> i128 {
        i128::from_le_bytes(self.value)
    }

    /// How many rounds come after this one.
    pub const fn left(self) -> u64 {
        u64::from_le_bytes(self.left)
    }
}

impl fmt::Debug for Counter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} with {} to go", self.value(), self.left())
    }
}

/// A [`Counter`] while its script runs. The compiler infers `T` from the range.
pub struct Rounds<T> {
    pub counter: Counter,
    integer: PhantomData<T>,
}

impl<T: Integer> Rounds<T> {
    pub const NONE: Self = Self {
        counter: Counter::NONE,
        integer: PhantomData,
    };

    #[inline]
    pub fn start(&mut self, range: impl Bounds<T>) {
        let (first, rounds) = range.first_and_rounds();
        let rounds = rounds.min(u128::from(Counter::MOST_ROUNDS)) as u64;
        self.counter = Counter::new(first.widen().wrapping_sub(1), rounds);
    }

    /// Begins the next round, if there is one.
    #[inline]
    pub fn advance(&mut self) -> bool {
        let left = self.counter.left();
        if left > 0 {
            self.counter = Counter::new(self.counter.value().wrapping_add(1), left - 1);
        }
        left > 0
    }

    #[inline]
    pub fn value(&self) -> T {
        T::narrow(self.counter.value())
    }
}

/// A loop over a list counts its items, and asks the list whether there are more.
impl Rounds<usize> {
    pub const BEFORE_LIST: Self = Self {
        counter: Counter::new(-1, 0),
        integer: PhantomData,
    };

    #[inline]
    pub fn next_item(&mut self) {
        self.counter = Counter::new(self.counter.value().saturating_add(1), 0);
    }

    #[inline]
    pub fn index(&self) -> usize {
        usize::try_from(self.counter.value()).unwrap_or(usize::MAX)
    }
}

/// As methods, these find the slice behind any array, `Vec`, `Box` or reference.
pub trait Slice {
    #[inline(always)]
    fn as_slice_to_wait_in(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn as_mut_slice_to_wait_in(&mut self) -> &mut Self {
        self
    }
}

impl<T> Slice for [T] {}

#[diagnostic::on_unimplemented(
    message = "a `for` loop that waits counts in an integer type, not in `{Self}`"
)]
pub trait Integer: Copy + Ord {
    fn widen(self) -> i128;
    fn narrow(wide: i128) -> Self;
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Integer for $integer {
            #[inline]
            fn widen(self) -> i128 {
                self as i128
            }

            #[inline]
            fn narrow(wide: i128) -> Self {
                wide as Self
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

#[diagnostic::on_unimplemented(message = "a `for` loop that waits goes over `a..b` or `a..=b`")]
pub trait Bounds<T> {
    fn first_and_rounds(self) -> (T, u128);
}

#[inline]
fn distance<T: Integer>(from: T, to: T) -> Option<u128> {
    (from <= to).then(|| to.widen().wrapping_sub(from.widen()) as u128)
}

impl<T: Integer> Bounds<T> for Range<T> {
    #[inline]
    fn first_and_rounds(self) -> (T, u128) {
        (self.start, distance(self.start, self.end).unwrap_or(0))
    }
}

impl<T: Integer> Bounds<T> for RangeInclusive<T> {
    #[inline]
    fn first_and_rounds(self) -> (T, u128) {
        let (first, last) = self.into_inner();
        let rounds = distance(first, last).map_or(0, |distance| distance.saturating_add(1));
        (first, rounds)
    }
}
