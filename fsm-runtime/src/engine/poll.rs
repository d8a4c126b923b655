//! What the rows of one poll tell each other and the loop.

use super::marks::Mark;
use super::time::Time;
use crate::Outcome;

/// The scratch state of one pass over the polled rows.
pub struct Poll<T> {
    /// An interrupt whose target is active is holding back the later ones.
    pub holding: bool,
    pub(crate) refused: bool,
    /// Of the timer that was last found due. Its guard may still fail.
    overshoot: T,
    pub(crate) handed_on: T,
}

impl<T: Time> Poll<T> {
    #[inline]
    pub(crate) fn new() -> Self {
        Self {
            holding: false,
            refused: false,
            overshoot: T::ZERO,
            handed_on: T::ZERO,
        }
    }

    /// Whether `clock` has reached `length`.
    #[inline]
    pub fn due(&mut self, clock: T, length: T) -> bool {
        let overshoot = clock.overshoot(length);
        self.overshoot = overshoot.unwrap_or(T::ZERO);
        overshoot.is_some()
    }

    /// Notes that a timer which can be held back is due. If it was before, it has no overshoot
    /// to hand on. Always true, so that it fits in a guard.
    #[inline]
    pub fn note_due(&mut self, mut was_due: Mark<'_>) -> bool {
        if was_due.set() {
            self.overshoot = T::ZERO;
        }
        true
    }

    /// Gives the due timer's overshoot to the states that `next` enters.
    #[inline]
    pub fn timed<N>(&mut self, next: N) -> Outcome<N, ()> {
        self.handed_on = self.overshoot;
        Outcome::Goto(next)
    }

    /// Records a `push` or `pop` that the stack doesn't allow.
    #[inline]
    pub fn refuse(&mut self) {
        self.refused = true;
    }
}
