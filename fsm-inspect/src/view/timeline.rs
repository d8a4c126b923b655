//! An instance's life at a glance.

use miniserde::Serialize;

use super::moment::cause;
use crate::format::frame::{Cause, Flags};
use crate::store::history::{History, Record};
use crate::store::{InstanceKey, Store};
use crate::story::Story;

/// How many of a call's steps a mark tells of.
const MOST_LINES: usize = 4;

/// Some of its calls. The page asks only for those that it lacks.
#[derive(Serialize)]
pub struct Timeline {
    /// Each one's number and time.
    calls: Vec<(u32, u32)>,
    /// The first call of all, and each that differs from the one before.
    marks: Vec<Mark>,
    /// The first and last calls that are kept, and the one before which only marked ones are.
    first: u32,
    last: u32,
    recent_from: u32,
}

#[derive(Serialize)]
struct Mark {
    call: u32,
    kind: Kind,
    /// The active leaves from this call on.
    leaves: Vec<u16>,
    lines: Vec<String>,
}

#[derive(Serialize)]
enum Kind {
    Order,
    Trouble,
    Moved,
    Acted,
    Verdicts,
}

/// The records at these places in the history.
pub fn timeline(
    store: &Store,
    key: InstanceKey,
    history: &History,
    places: impl Iterator<Item = usize>,
) -> Timeline {
    let records: Vec<_> = places.filter_map(|at| history.get(at)).collect();
    let call_at = |at| history.get(at).map_or(0, |record| record.header.call);
    let starts = records
        .first()
        .map(|record| record.header.call)
        .filter(|&call| call == call_at(0));
    let marked = records.iter().filter(|record| {
        record.header.flags.any(Flags::NOTABLE) || Some(record.header.call) == starts
    });
    Timeline {
        calls: records
            .iter()
            .map(|record| (record.header.call, record.header.millis))
            .collect(),
        marks: marked
            .filter_map(|record| mark(store, key, record))
            .collect(),
        first: call_at(0),
        last: call_at(history.len() - 1),
        recent_from: history.recent_from(),
    }
}

fn mark(store: &Store, key: InstanceKey, Record { header, notes }: &Record) -> Option<Mark> {
    let story = Story::read(notes);
    let kind = match header.flags {
        _ if matches!(header.cause, Cause::PageSend | Cause::PageForce) => Kind::Order,
        flags if flags.any(Flags::TROUBLE) => Kind::Trouble,
        flags if flags.any(Flags::MOVED) => Kind::Moved,
        flags if flags.any(Flags::ACTED) => Kind::Acted,
        _ => Kind::Verdicts,
    };
    let mut lines = Vec::new();
    for (number, story) in story.with_runs(header.machine) {
        let machine = store.type_for(key, number)?.1;
        let notices = story
            .notices
            .iter()
            .map(|notice| story.word(notice, machine));
        let steps = story.steps.iter().filter(|step| step.is_eventful());
        let steps =
            steps.map(|step| format!("{}: {}", step.heading(machine), step.result(machine)));
        let own = notices.chain(steps).take(MOST_LINES - lines.len());
        lines.extend(own.map(|line| {
            if number == header.machine {
                line
            } else {
                format!("in {}, {line}", machine.name)
            }
        }));
    }
    if lines.is_empty() {
        let has_news = header.flags.any(Flags::NEW_VERDICTS);
        lines.push(if has_news {
            "nothing fired, for new reasons".into()
        } else {
            cause(header)
        });
    }
    Some(Mark {
        call: header.call,
        kind,
        leaves: story.leaves,
        lines,
    })
}
