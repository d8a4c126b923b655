//! The bits that last for one visit to a state: finished, fired, held back.

/// `8 * BYTES` bits, ordered from the outermost state to the leaf.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Marks<const BYTES: usize>(pub(crate) [u8; BYTES]);

impl<const BYTES: usize> Marks<BYTES> {
    pub const NONE: Self = Self([0; BYTES]);

    #[inline]
    pub fn get(&self, bit: usize) -> bool {
        get(&self.0, bit)
    }

    #[inline]
    pub fn at(&mut self, bit: usize) -> Mark<'_> {
        at(&mut self.0, bit)
    }

    /// Clears `first` and every later bit: those of a state and of all inside it.
    #[inline]
    pub fn clear_from(&mut self, first: usize) {
        if let Some((partial, rest)) = self.0[first / 8..].split_first_mut() {
            *partial &= (1 << (first % 8)) - 1;
            rest.fill(0);
        }
    }
}

#[inline]
pub(crate) fn get(bytes: &[u8], bit: usize) -> bool {
    bytes[bit / 8] & (1 << (bit % 8)) != 0
}

#[inline]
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
    /// Sets the bit and returns whether it was set before.
    #[inline]
    pub fn set(&mut self) -> bool {
        let was_set = *self.byte & self.mask != 0;
        *self.byte |= self.mask;
        was_set
    }
}
