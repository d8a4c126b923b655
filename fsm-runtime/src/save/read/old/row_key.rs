//! Finding the row that a save means, though the machine's rows may have changed.
//!
//! The key `after 1.0 #2/3:9f3a1c07` is of the second of a state's three rows with that trigger,
//! and ends in a hash of the row's text. Version 1 wrote `after 1.0 #2`, and no `#1`.

use crate::save::schema::Row;

struct Key<'a> {
    trigger: &'a str,
    nth: u32,
    /// The number of rows with this trigger, and the hash.
    identity: Option<(u32, &'a str)>,
}

impl<'a> Key<'a> {
    fn parse(key: &'a str) -> Self {
        let numbered = || {
            let (trigger, tail) = key.rsplit_once('#')?;
            let (nth, identity) = match tail.split_once('/') {
                Some((nth, rest)) => {
                    let (count, hash) = rest.split_once(':')?;
                    (nth, Some((count.trim().parse().ok()?, hash.trim())))
                }
                None => (tail, None),
            };
            Some(Self {
                trigger,
                nth: nth.trim().parse().ok()?,
                identity,
            })
        };
        numbered().unwrap_or(Self {
            trigger: key,
            nth: 1,
            identity: None,
        })
    }

    /// Spacing is ignored, because a later release may print the same tokens differently.
    fn has_trigger_of(&self, other: &Key) -> bool {
        let counts = |letter: &char| !letter.is_whitespace();
        (self.trigger.chars().filter(counts)).eq(other.trigger.chars().filter(counts))
    }
}

/// Whether some row could have had this key, which tells a row that has gone from damage.
pub fn is_key(text: &str) -> bool {
    let trigger = text.trim_start().trim_start_matches('_').trim_start();
    (["after", "done", "for"].iter()).any(|word| trigger.starts_with(word))
}

/// Which of a state's rows has this key in a save.
pub fn find<'a>(rows: impl Iterator<Item = &'a Row> + Clone, key: &str) -> Option<&'a Row> {
    if let Some(unchanged) = rows.clone().find(|row| row.old_key == key) {
        return Some(unchanged);
    }
    let saved = Key::parse(key);
    let find = |fits: &dyn Fn(&Key) -> bool| {
        rows.clone().find(|row| {
            let own = Key::parse(row.old_key);
            own.has_trigger_of(&saved) && fits(&own)
        })
    };
    let has_same_place = |own: &Key| own.nth == saved.nth;
    let Some((count, hash)) = saved.identity else {
        return find(&has_same_place);
    };
    let has_same_text = |own: &Key| own.identity.is_some_and(|(_, own)| own == hash);
    // With no row of that text, it was edited; or removed, if there are fewer rows than there were.
    let was_edited =
        |own: &Key| has_same_place(own) && own.identity.is_some_and(|(own, _)| own >= count);
    find(&has_same_text).or_else(|| find(&was_edited))
}
