use core::fmt;

/// What happened during a `tick`, `settle`, `apply`, `force` or `tick_all`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Report {
    pub(crate) transitions: u32,
    /// Bits, since the compiler passes two fields in registers but packs and unpacks more.
    flags: u8,
}

const HIT_LIMIT: u8 = 1;
const REFUSED: u8 = 2;
const BAD_DT: u8 = 4;

impl Report {
    pub(crate) const NOTHING: Self = Self::of(0);

    /// How many transitions the call took.
    #[inline]
    #[must_use]
    pub const fn transitions(&self) -> u32 {
        self.transitions
    }

    /// Whether the call took all the steps that the `limit` option allows at one moment, or found
    /// more than 65,536 moments. It then skipped to the present.
    #[inline]
    #[must_use]
    pub const fn hit_limit(&self) -> bool {
        self.flags & HIT_LIMIT != 0
    }

    /// Whether a `push` found the stack full, a `pop` found it empty, or a state that was
    /// forced, requested or applied could not be entered.
    #[inline]
    #[must_use]
    pub const fn refused(&self) -> bool {
        self.flags & REFUSED != 0
    }

    /// Whether `dt` was negative, infinite or NaN, and so counted as zero.
    #[inline]
    #[must_use]
    pub const fn bad_dt(&self) -> bool {
        self.flags & BAD_DT != 0
    }

    #[inline(always)]
    pub(crate) const fn of(transitions: u32) -> Self {
        Self {
            transitions,
            flags: 0,
        }
    }

    #[inline(always)]
    pub(crate) fn note_limit(&mut self) {
        self.flags |= HIT_LIMIT;
    }

    #[inline(always)]
    pub(crate) fn note_bad_dt(&mut self) {
        self.flags |= BAD_DT;
    }

    #[inline(always)]
    pub(crate) fn note_refusal(&mut self, was_refused: bool) {
        self.flags |= REFUSED * was_refused as u8;
    }

    /// Takes in the report of a further step, or of one more machine of a batch.
    #[inline(always)]
    pub(crate) fn add(&mut self, other: Self) {
        self.transitions = self.transitions.saturating_add(other.transitions);
        self.flags |= other.flags;
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report")
            .field("transitions", &self.transitions)
            .field("hit_limit", &self.hit_limit())
            .field("refused", &self.refused())
            .field("bad_dt", &self.bad_dt())
            .finish()
    }
}
