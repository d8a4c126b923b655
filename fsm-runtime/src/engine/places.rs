//! Sets of places in a queue, which can be tested and copied whole in an instruction.

/// A bit for each of `8 * BYTES` places.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Places<const BYTES: usize>([u8; BYTES]);

impl<const BYTES: usize> Places<BYTES> {
    pub const NONE: Self = Self([0; BYTES]);

    #[inline(always)]
    pub fn has_any(&self) -> bool {
        // Comparing arrays is a call in an unoptimised build.
        if BYTES == 1 {
            self.0[0] != 0
        } else {
            *self != Self::NONE
        }
    }

    #[inline(always)]
    pub fn has(&self, place: usize) -> bool {
        self.0[place / 8] & (1 << (place % 8)) != 0
    }

    #[inline(always)]
    pub fn set(&mut self, place: usize, is_in: bool) {
        let (byte, bit) = (&mut self.0[place / 8], 1 << (place % 8));
        *byte = if is_in { *byte | bit } else { *byte & !bit };
    }

    /// The first place that is in the set, or that isn't. It is `8 * BYTES` if there is none.
    #[inline(always)]
    pub fn first(&self, is_in: bool) -> usize {
        let mut at = 0;
        loop {
            let byte = if is_in { self.0[at] } else { !self.0[at] };
            if byte != 0 || at + 1 == BYTES {
                return 8 * at + byte.trailing_zeros() as usize;
            }
            at += 1;
        }
    }
}
