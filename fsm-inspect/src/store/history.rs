//! The calls that are kept of one instance.

use std::collections::VecDeque;

use crate::format::frame::{Flags, Header};

pub struct Record {
    pub header: Header,
    pub notes: Box<[u8]>,
}

impl Record {
    /// With what the allocator adds, and the spare room in a queue.
    fn bytes(&self) -> usize {
        size_of::<Self>() * 3 / 2 + self.notes.len() + 16
    }
}

/// In the order of their numbers. Every recent call is kept, and of the older ones the notable.
#[derive(Default)]
pub struct History {
    older: Part,
    recent: Part,
}

#[derive(Default)]
struct Part {
    records: VecDeque<Record>,
    bytes: usize,
}

impl Part {
    /// Calls made on different threads can arrive out of order.
    fn insert(&mut self, record: Record) {
        self.bytes += record.bytes();
        let earlier = self
            .records
            .iter()
            .rposition(|other| other.header.call < record.header.call);
        self.records.insert(earlier.map_or(0, |at| at + 1), record);
    }

    /// The oldest record, while there are more than `most` bytes. The newest always stays.
    fn pop_above(&mut self, most: usize) -> Option<Record> {
        if self.bytes <= most || self.records.len() == 1 {
            return None;
        }
        let record = self.records.pop_front()?;
        self.bytes -= record.bytes();
        Some(record)
    }
}

impl History {
    pub fn add(&mut self, record: Record) {
        let last_older = self.older.records.back();
        if last_older.is_some_and(|last| last.header.call > record.header.call) {
            self.older.insert(record);
        } else {
            self.recent.insert(record);
        }
    }

    pub fn bytes(&self) -> usize {
        self.older.bytes + self.recent.bytes
    }

    /// Shrinks it to about `most` bytes. Gives the number of calls dropped.
    pub fn trim(&mut self, most: usize) -> u64 {
        let before = self.len();
        while let Some(record) = self.recent.pop_above(most / 2) {
            if record.header.flags.any(Flags::NOTABLE) || record.header.call == 1 {
                self.older.insert(record);
            }
        }
        while self.older.pop_above(most / 2).is_some() {}
        for Part { records, .. } in [&mut self.older, &mut self.recent] {
            if records.capacity() > records.len() * 3 + 4 {
                records.shrink_to_fit();
            }
        }
        (before - self.len()) as u64
    }

    pub fn len(&self) -> usize {
        self.older.records.len() + self.recent.records.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Record> {
        self.older.records.iter().chain(&self.recent.records)
    }

    pub fn get(&self, at: usize) -> Option<&Record> {
        let in_recent = || self.recent.records.get(at - self.older.records.len());
        self.older.records.get(at).or_else(in_recent)
    }

    /// The place of the last record up to that call, or else of the first.
    pub fn place_of(&self, call: u32) -> usize {
        let up_to = |part: &Part| {
            part.records
                .partition_point(|record| record.header.call <= call)
        };
        (up_to(&self.older) + up_to(&self.recent)).saturating_sub(1)
    }
}
