//! Sets of leaves.

use std::ops::Range;

/// Leaves by their position in declaration order, as sorted runs that don't touch.
/// A parent is one run, so even `_` and `!A` stay small in the largest machine.
#[derive(Clone, Default, PartialEq)]
pub struct Leaves(Vec<Range<usize>>);

impl From<Range<usize>> for Leaves {
    fn from(run: Range<usize>) -> Self {
        Self(if run.is_empty() {
            Vec::new()
        } else {
            vec![run]
        })
    }
}

impl<'a> FromIterator<&'a Leaves> for Leaves {
    fn from_iter<I: IntoIterator<Item = &'a Leaves>>(sets: I) -> Self {
        let mut all = Self::default();
        for set in sets {
            all.add(set);
        }
        all
    }
}

impl Leaves {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(Range::len).sum()
    }

    #[cfg(any(feature = "serde", test))]
    pub fn runs(&self) -> &[Range<usize>] {
        &self.0
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.iter().flat_map(Range::clone)
    }

    pub fn contains(&self, leaf: usize) -> bool {
        !self.overlapping(&(leaf..leaf + 1)).is_empty()
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.0.iter().any(|run| !other.overlapping(run).is_empty())
    }

    /// The highest entry for these leaves, in a table with one for every leaf.
    pub fn highest_in(&self, table: &[usize]) -> Option<usize> {
        self.0
            .iter()
            .filter_map(|run| table[run.clone()].iter().copied().max())
            .max()
    }

    /// Sets the entries for these leaves in such a table.
    pub fn set_in(&self, table: &mut [usize], value: usize) {
        for run in &self.0 {
            table[run.clone()].fill(value);
        }
    }

    fn overlapping(&self, run: &Range<usize>) -> &[Range<usize>] {
        let first = self.0.partition_point(|own| own.end <= run.start);
        let count = self.0[first..].partition_point(|own| own.start < run.end);
        &self.0[first..first + count]
    }

    pub fn add(&mut self, other: &Self) {
        for run in &other.0 {
            let first = self.0.partition_point(|own| own.end < run.start);
            let end = self.0.partition_point(|own| own.start <= run.end);
            let mut merged = run.clone();
            if first < end {
                merged = run.start.min(self.0[first].start)..run.end.max(self.0[end - 1].end);
            }
            self.0.drain(first..end);
            self.0.insert(first, merged);
        }
    }

    pub fn and(&self, other: &Self) -> Self {
        self.without(&self.without(other))
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut rest = Vec::new();
        for run in &self.0 {
            let mut start = run.start;
            for hole in other.overlapping(run) {
                rest.push(start..hole.start);
                start = hole.end;
            }
            rest.push(start..run.end);
        }
        rest.retain(|run| !run.is_empty());
        Self(rest)
    }
}
