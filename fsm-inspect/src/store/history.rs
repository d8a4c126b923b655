//! The calls that are kept of one instance.

use std::collections::VecDeque;

use crate::format::frame::{Flags, Header};

/// The most that is kept of an instance, unless the page has it open.
pub const MOST_BYTES: usize = 4 << 20;
/// The open instance keeps every call of this long, if they fit in this much.
const OPEN_MILLIS: u32 = 62_000;
const MOST_OPEN_BYTES: usize = 32 << 20;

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
    pub was_trimmed: bool,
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
        self.trim_sparing(most, u32::MAX)
    }

    /// The same for the instance that the page shows.
    pub fn trim_open(&mut self) -> u64 {
        let now = self
            .recent
            .records
            .back()
            .map_or(0, |last| last.header.millis);
        self.trim_sparing(MOST_BYTES, now.saturating_sub(OPEN_MILLIS))
    }

    fn trim_sparing(&mut self, most: usize, since: u32) -> u64 {
        let before = self.len();
        let room = |part: &Part| match part.records.front() {
            Some(first) if first.header.millis >= since => MOST_OPEN_BYTES,
            _ => most / 2,
        };
        while let Some(record) = self.recent.pop_above(room(&self.recent)) {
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
        self.was_trimmed |= self.len() < before;
        (before - self.len()) as u64
    }

    pub fn len(&self) -> usize {
        self.older.records.len() + self.recent.records.len()
    }

    /// The call before which only the notable ones are kept.
    pub fn recent_from(&self) -> u32 {
        self.recent
            .records
            .front()
            .map_or(0, |first| first.header.call)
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

#[test]
fn old_quiet_calls_go_first_but_not_those_of_the_open_minute() {
    use crate::format::frame::Cause;
    let kept = |trim: fn(&mut History) -> u64| {
        let mut history = History::default();
        for call in 1..=10_000 {
            let flags = if call == 7 { Flags::MOVED } else { Flags::NONE };
            let header = Header {
                machine: 0,
                instance: 1,
                call,
                millis: call * 10,
                cause: Cause::Tick,
                flags,
                dt: 0.01,
            };
            history.add(Record {
                header,
                notes: [0; 1000].into(),
            });
            trim(&mut history);
        }
        [0, 1, 2].map(|at| history.get(at).unwrap().header.call)
    };
    assert_eq!(kept(History::trim_open), [1, 7, 3800]);
    assert!(matches!(
        kept(|history| history.trim(8 << 10)),
        [1, 7, 9990..=9999]
    ));
}
