//! What a save calls a state's polled rows. The keys are part of the format, and the runtime's
//! `names` and `old::row_key` read them.

use std::collections::{HashMap, HashSet};

use crate::model::{Row, RowId, Scope};
use crate::rust::patterns::is_irrefutable;
use crate::rust::text;
use crate::syntax::Trigger;

/// Whose row it is, each once: a state's, or with `None` any leaf's.
pub fn owners<'r>(row: &'r Row) -> impl Iterator<Item = Scope> + 'r {
    let mut seen = HashSet::new();
    let states = row.alternatives.iter().map(|alternative| alternative.state);
    states.filter(move |state| seen.insert(*state))
}

/// Such as `after 1.0:9f3a1c0`. The hash is of all else that tells the row from its owner's others.
pub fn row_key(row: &Row, owner: Scope) -> Option<String> {
    let (source, trigger) = (source(owner), trigger(row)?);
    let kind = trigger.split(' ').next().unwrap_or_default();
    let mut hash = Hash::NEW.with(source).with(kind);
    let code = |code| unspaced(&text::ungrouped_line(code));
    for alternative in row.alternatives.iter().filter(|it| it.state == owner) {
        for condition in &alternative.conditions {
            let sign = if condition.is_negated { "!" } else { "&" };
            hash = hash.with(sign).with(condition.name.text);
        }
        let unless = alternative
            .conditions
            .iter()
            .flat_map(|it| &it.unless_fields);
        let fields = alternative.fields.iter().chain(unless);
        for (_, field) in fields.filter(|(_, field)| !is_irrefutable(field.pattern)) {
            hash = hash.with(&code(field.tokens));
        }
    }
    let hash = (hash.with(&code(row.guard.unwrap_or_default()))).with(&code(row.body.tokens));
    Some(format!("{source}{trigger}:{:07x}", hash.short()))
}

fn source(owner: Scope) -> &'static str {
    if owner.is_none() { "_ " } else { "" }
}

/// A row, its trigger as it is written, and its hash.
type Named = (RowId, String, u32);

/// The keys of versions 1 and 2, by row and owner.
///
/// A key depends only on its owner's rows. Rows that keep nothing are counted too, since nesting
/// can decide whether a row needs to.
pub fn old_row_keys(rows: &[Row]) -> HashMap<(RowId, Scope), String> {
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
            let hash = Hash::NEW
                .with_bytes(format!("{whole} {nth_twin}").as_bytes())
                .0;
            let group = alike.entry((owner, unspaced(&trigger))).or_default();
            group.push((row.id, trigger.clone(), hash));
        }
    }
    let mut keys = HashMap::new();
    for ((owner, _), group) in alike {
        let (source, count) = (source(owner), group.len());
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
        Trigger::Event(..) | Trigger::Failed(..) | Trigger::None => return None,
    };
    Some(format!("{words} {}", text::ungrouped_line(time)))
}

fn unspaced(text: &str) -> String {
    text.split_whitespace().collect()
}

/// FNV-1a, as the standard library's hash may change between releases.
#[derive(Clone, Copy)]
pub struct Hash(u32);

impl Hash {
    pub const NEW: Self = Self(0x811c_9dc5);

    fn with_bytes(self, bytes: &[u8]) -> Self {
        let step = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
        Self(bytes.iter().fold(self.0, step))
    }

    /// Adds a word, and a byte that no text has, to keep it apart from the next.
    pub fn with(self, word: &str) -> Self {
        match word {
            "" => self,
            _ => self.with_bytes(word.as_bytes()).with_bytes(&[0xff]),
        }
    }

    /// 28 bits, as many as postcard writes in four bytes.
    pub fn short(self) -> u32 {
        (self.0 ^ (self.0 >> 28)) % (1 << 28)
    }
}
