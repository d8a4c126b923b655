//! An instance's life at a glance.

use miniserde::Serialize;

use crate::format::frame::Flags;
use crate::format::note::Notes;
use crate::store::history::{History, Record};

/// The page asks several times a second, and could draw no more.
const MOST_MARKS: usize = 1500;

#[derive(Serialize)]
pub struct Timeline {
    /// The first call shown, and each later one that differs from the one before.
    marks: Vec<Mark>,
    last: u32,
}

#[derive(Serialize)]
struct Mark {
    call: u32,
    kind: Kind,
    /// The active leaves from this call on, if they are news.
    leaves: Option<Vec<u16>>,
}

#[derive(Serialize)]
enum Kind {
    Trouble,
    Moved,
    Acted,
    Verdicts,
}

pub fn timeline(history: &History) -> Timeline {
    let first = history.iter().next().map(|record| record.header.call);
    let is_marked = |record: &&Record| {
        record.header.flags.any(Flags::NOTABLE) || Some(record.header.call) == first
    };
    let marked: Vec<_> = history
        .iter()
        .rev()
        .filter(is_marked)
        .take(MOST_MARKS)
        .collect();
    let mut before = None;
    let mark = |Record { header, notes }: &Record| {
        let leaves = Some(Notes::new(notes).last_leaves());
        let is_news = header.flags.any(Flags::MOVED) || leaves != before;
        before.clone_from(&leaves);
        let kind = match header.flags {
            flags if flags.any(Flags::TROUBLE) => Kind::Trouble,
            flags if flags.any(Flags::MOVED) => Kind::Moved,
            flags if flags.any(Flags::ACTED) => Kind::Acted,
            _ => Kind::Verdicts,
        };
        Mark {
            call: header.call,
            kind,
            leaves: leaves.filter(|_| is_news),
        }
    };
    Timeline {
        marks: marked.into_iter().rev().map(mark).collect(),
        last: history
            .iter()
            .next_back()
            .map_or(0, |record| record.header.call),
    }
}
