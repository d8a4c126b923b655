//! Small sets of bits: what has finished or fired in a visit, and the places of a queue.

/// `8 * BYTES` bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Marks<const BYTES: usize>(pub(crate) [u8; BYTES]);

impl<const BYTES: usize> Marks<BYTES> {
    pub const NONE: Self = Self([0; BYTES]);

    #[inline(always)]
    pub fn get(&self, bit: usize) -> bool {
        get(&self.0, bit)
    }

    #[inline(always)]
    pub fn set(&mut self, bit: usize) {
        self.put(bit, true);
    }

    #[inline(always)]
    pub fn put(&mut self, bit: usize, is_set: bool) {
        let (byte, mask) = (&mut self.0[bit / 8], 1 << (bit % 8));
        *byte = if is_set { *byte | mask } else { *byte & !mask };
    }

    #[inline(always)]
    pub fn has_any(&self) -> bool {
        self.0 != [0; BYTES]
    }

    /// The first bit that is set, or that isn't. It is `8 * BYTES` if there is none.
    #[inline(always)]
    pub fn first(&self, is_set: bool) -> usize {
        let mut at = 0;
        loop {
            let byte = if is_set { self.0[at] } else { !self.0[at] };
            if byte != 0 || at + 1 == BYTES {
                return 8 * at + byte.trailing_zeros() as usize;
            }
            at += 1;
        }
    }

    #[inline(always)]
    pub fn at(&mut self, bit: usize) -> Mark<'_> {
        at(&mut self.0, bit)
    }

    /// Clears `count` bits from `first` on.
    #[inline(always)]
    pub fn clear(&mut self, first: usize, count: usize) {
        let mut byte = 0;
        while byte < BYTES {
            self.0[byte] &= bits_below(first, byte) | !bits_below(first + count, byte);
            byte += 1;
        }
    }
}

/// The bits of this byte that come before `bit`.
#[inline(always)]
fn bits_below(bit: usize, byte: usize) -> u8 {
    match bit.saturating_sub(8 * byte) {
        8.. => u8::MAX,
        count => (1 << count) - 1,
    }
}

#[inline(always)]
pub(crate) fn get(bytes: &[u8], bit: usize) -> bool {
    bytes[bit / 8] & (1 << (bit % 8)) != 0
}

#[inline(always)]
pub(crate) fn at(bytes: &mut [u8], bit: usize) -> Mark<'_> {
    Mark {
        byte: &mut bytes[bit / 8],
        mask: 1 << (bit % 8),
    }
}

/// One bit of [`Marks`].
pub struct Mark<'a> {
    byte: &'a mut u8,
    mask: u8,
}

impl Mark<'_> {
    #[inline(always)]
    pub fn is_set(&self) -> bool {
        *self.byte & self.mask != 0
    }

    /// Sets the bit and returns whether it was set before.
    #[inline(always)]
    pub fn set(&mut self) -> bool {
        let was_set = self.is_set();
        *self.byte |= self.mask;
        was_set
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        *self.byte &= !self.mask;
    }
}
