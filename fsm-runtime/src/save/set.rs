//! A set of states, fields or rows, which needs no allocation.

/// As many as the macro allows states.
const CAPACITY: usize = 4096;

#[derive(Clone, Default)]
pub struct Set {
    first: u64,
    /// Most machines need none of these words, and then don't pay for clearing them.
    rest: Option<[u64; CAPACITY / 64 - 1]>,
}

impl Set {
    /// Returns whether the item is new.
    pub fn insert(&mut self, item: usize) -> bool {
        let is_new = !self.contains(item);
        if let Some(word) = self.word_mut(item) {
            *word |= 1 << (item % 64);
        }
        is_new
    }

    /// Returns whether the item was there.
    pub fn remove(&mut self, item: usize) -> bool {
        let was_there = self.contains(item);
        if let Some(word) = self.word_mut(item) {
            *word &= !(1 << (item % 64));
        }
        was_there
    }

    pub fn contains(&self, item: usize) -> bool {
        (self.word(item / 64)).is_some_and(|word| word & (1 << (item % 64)) != 0)
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// In rising order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let (mut index, mut bits) = (0, self.first);
        core::iter::from_fn(move || {
            while bits == 0 {
                index += 1;
                bits = self.word(index)?;
            }
            let lowest = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(index * 64 + lowest)
        })
    }

    fn word(&self, index: usize) -> Option<u64> {
        match index {
            0 => Some(self.first),
            _ => self.rest.as_ref()?.get(index - 1).copied(),
        }
    }

    fn word_mut(&mut self, item: usize) -> Option<&mut u64> {
        match item / 64 {
            0 => Some(&mut self.first),
            index => (self.rest.get_or_insert([0; CAPACITY / 64 - 1])).get_mut(index - 1),
        }
    }
}

#[test]
fn a_set_reaches_past_its_first_word() {
    let (mut set, items) = (Set::default(), [0, 63, 64, 700, CAPACITY - 1]);
    assert!(items.into_iter().rev().all(|item| set.insert(item)));
    assert!(set.iter().eq(items) && !set.insert(700));
    assert!(items.into_iter().all(|item| set.remove(item)) && set.is_empty());
}
