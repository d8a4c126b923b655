//! What a save calls a state's polled rows. The keys are part of the format, and the runtime's
//! `row_key` reads them.

use std::collections::{HashMap, HashSet};

use crate::model::{Row, RowId, Scope};
use crate::rust::text;
use crate::syntax::Trigger;

/// Whose row it is, each once: a state's, or with `None` any leaf's.
pub fn owners<'r>(row: &'r Row) -> impl Iterator<Item = Scope> + 'r {
    let mut seen = HashSet::new();
    let states = row.alternatives.iter().map(|alternative| alternative.state);
    states.filter(move |state| seen.insert(*state))
}

/// A row, its trigger as it is written, and its hash.
type Named = (RowId, String, u32);

/// The keys of rows, by row and owner.
///
/// A key depends only on its owner's rows. Rows that keep nothing are counted too, since nesting
/// can decide whether a row needs to.
pub fn row_keys(rows: &[Row]) -> HashMap<(RowId, Scope), String> {
    let mut alike: HashMap<(Scope, String), Vec<Named>> = HashMap::new();
    let mut twins: HashMap<(Scope, String), usize> = HashMap::new();
    for row in rows {
        let Some(trigger) = trigger(row) else {
            continue;
        };
        let parts = [row.head, row.guard.unwrap_or_default(), row.body.tokens];
        let whole = unspaced(&parts.map(text::ungrouped_line).concat());
        for owner in owners(row) {
            let nth_twin = twins.entry((owner, whole.clone())).or_default();
            *nth_twin += 1;
            let hash = hash(&format!("{whole} {nth_twin}"));
            let group = alike.entry((owner, unspaced(&trigger))).or_default();
            group.push((row.id, trigger.clone(), hash));
        }
    }
    let mut keys = HashMap::new();
    for ((owner, _), group) in alike {
        let (source, count) = (if owner.is_none() { "_ " } else { "" }, group.len());
        for (nth, (row, trigger, hash)) in (1..).zip(group) {
            let key = format!("{source}{trigger} #{nth}/{count}:{hash:08x}");
            keys.insert((row, owner), key);
        }
    }
    keys
}

fn trigger(row: &Row) -> Option<String> {
    let (words, time) = match *row.trigger {
        Trigger::After(time) => ("after", time),
        Trigger::AfterOnce(time) => ("after once", time),
        Trigger::For(time) => ("for", time),
        Trigger::Done(_) => return Some("done".to_owned()),
        Trigger::Event(..) | Trigger::None => return None,
    };
    Some(format!("{words} {}", text::ungrouped_line(time)))
}

fn unspaced(text: &str) -> String {
    text.split_whitespace().collect()
}

/// FNV-1a, as the standard library's hash may change between releases.
fn hash(text: &str) -> u32 {
    let step = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    text.bytes().fold(0x811c_9dc5, step)
}
