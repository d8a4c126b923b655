/// What happened during a `tick`, `settle`, `apply`, `force` or `tick_all`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Report {
    pub(crate) transitions: u32,
    pub(crate) hit_limit: bool,
    pub(crate) refused: bool,
    pub(crate) bad_dt: bool,
}

impl Report {
    pub(crate) const NOTHING: Self = Self {
        transitions: 0,
        hit_limit: false,
        refused: false,
        bad_dt: false,
    };

    /// How many transitions the call took.
    #[inline]
    #[must_use]
    pub const fn transitions(&self) -> u32 {
        self.transitions
    }

    /// Whether the call took all the steps that the `limit` option allows.
    /// Any work that is left waits for the next call.
    #[inline]
    #[must_use]
    pub const fn hit_limit(&self) -> bool {
        self.hit_limit
    }

    /// Whether a `push` found the stack full, a `pop` found it empty, or a state that was
    /// forced, requested or applied could not be entered.
    #[inline]
    #[must_use]
    pub const fn refused(&self) -> bool {
        self.refused
    }

    /// Whether `dt` was negative, infinite or NaN, and so counted as zero.
    #[inline]
    #[must_use]
    pub const fn bad_dt(&self) -> bool {
        self.bad_dt
    }

    /// Takes in the report of one more machine of a batch.
    #[inline]
    pub(crate) fn add(&mut self, other: Self) {
        self.transitions = self.transitions.saturating_add(other.transitions);
        self.hit_limit |= other.hit_limit;
        self.refused |= other.refused;
        self.bad_dt |= other.bad_dt;
    }
}
