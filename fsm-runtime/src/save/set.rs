//! A set of states or of fields, which needs no allocation.

/// As many as the macro allows states.
const CAPACITY: usize = 4096;

pub struct Set {
    words: [u64; CAPACITY / 64],
    /// How many of the words have been used. Most machines need one.
    length: usize,
}

impl Set {
    pub const EMPTY: Self = Self {
        words: [0; CAPACITY / 64],
        length: 0,
    };

    /// Returns whether the item is new.
    pub fn insert(&mut self, item: usize) -> bool {
        let is_new = !self.contains(item);
        if let Some(word) = self.words.get_mut(item / 64) {
            *word |= 1 << (item % 64);
            self.length = self.length.max(item / 64 + 1);
        }
        is_new
    }

    pub fn contains(&self, item: usize) -> bool {
        let word = self.words.get(item / 64);
        word.is_some_and(|word| word & (1 << (item % 64)) != 0)
    }

    /// In rising order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.words[..self.length].iter().enumerate();
        words.flat_map(|(index, word)| {
            let mut rest = *word;
            core::iter::from_fn(move || {
                let lowest = (rest != 0).then(|| rest.trailing_zeros())?;
                rest &= rest - 1;
                Some(index * 64 + lowest as usize)
            })
        })
    }
}
