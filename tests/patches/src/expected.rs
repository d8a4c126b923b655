//! What the manual says becomes of a save, worked out from the ids and not from any text.

use crate::spec::{Leaf, Machine, SAVED, Step};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    GoesOn,
    BeginsAnew,
    Rests,
    /// With a word of the reason.
    Refused(&'static str),
}

/// The fate of a save that was made after this many frames in a leaf, and the words that the
/// patched machine logs until it is at rest.
pub fn outcome(
    [old, new]: [&Machine; 2],
    before: &Leaf,
    frames: u32,
    has_names: bool,
) -> (Fate, Vec<String>) {
    let events = old.events.iter().map(|event| format!("e{}", event.id));
    let refused = |reason| (Fate::Refused(reason), Vec::new());
    let Some(after) = new.leaves.iter().find(|leaf| leaf.id == before.id) else {
        return match new.reloads_as_rest && (has_names || before.fields.is_empty()) {
            true => (Fate::Rests, events.collect()),
            false => refused("unknown state"),
        };
    };
    let has = |leaf: &Leaf, id| leaf.fields.iter().any(|field| field.id == id);
    let lost_a_field = before.fields.iter().any(|field| !has(after, field.id));
    let gained_a_field = after.fields.iter().any(|field| !has(before, field.id));
    let rest_of_script = rest_of_script(&before.script, &after.script, frames);
    let is_rescued = after.reloads_as_itself || new.reloads_as_rest;
    let (fate, script) = match rest_of_script {
        None if !is_rescued => return refused("script"),
        _ if lost_a_field && (gained_a_field || !has_names) => return refused("is gone"),
        Some(rest) => (Fate::GoesOn, rest),
        None if after.reloads_as_itself => (Fate::BeginsAnew, Place::START.rest(&after.script)),
        None => return (Fate::Rests, events.collect()),
    };
    let is_kept = fate == Fate::GoesOn;
    let has_fired =
        |id| is_kept && (before.rows.iter()).any(|row| row.id == id && row.time <= frames);
    let rows = after.rows.iter().filter(|row| !has_fired(row.id));
    let fields = after.fields.iter().map(|field| {
        let more = if is_kept && has(before, field.id) {
            SAVED
        } else {
            0
        };
        format!("f{}={}", field.id, field.id + more)
    });
    let words = (script
        .into_iter()
        .chain(rows.map(|row| format!("r{}", row.word))))
    .chain(fields);
    (fate, words.chain(events).collect())
}

/// The next step of a script, and the rounds of its loop that come after this one.
#[derive(Clone, Copy)]
struct Place {
    next: usize,
    rounds_left: u32,
}

impl Place {
    const START: Self = Self {
        next: 0,
        rounds_left: 0,
    };

    fn advance<'a>(&mut self, script: &'a [Step]) -> Option<&'a Step> {
        let step = script.get(self.next)?;
        match step {
            Step::For { rounds, .. } => self.rounds_left = rounds - 1,
            Step::EndFor if self.rounds_left > 0 => {
                self.rounds_left -= 1;
                self.next = script
                    .iter()
                    .position(|it| matches!(it, Step::For { .. }))?;
            }
            _ => {}
        }
        self.next += 1;
        Some(step)
    }

    fn rest(mut self, script: &[Step]) -> Vec<String> {
        let word = |step: &Step| match step {
            Step::Say(id) => Some(format!("s{id}")),
            _ => None,
        };
        std::iter::from_fn(|| self.advance(script))
            .filter_map(word)
            .collect()
    }
}

/// What the new script has left to say, or `None` if it can't go on.
fn rest_of_script(old: &[Step], new: &[Step], frames: u32) -> Option<Vec<String>> {
    let (mut place, mut time) = (Place::START, 0);
    let label = loop {
        match place.advance(old) {
            Some(Step::Wait { label, length }) if time + length > frames => break label,
            Some(Step::Wait { length, .. }) => time += length,
            Some(_) => {}
            None => return Some(Vec::new()),
        }
    };
    if label.is_none() {
        let is_same =
            (0..place.next).all(|at| new.get(at).is_some_and(|it| are_alike(it, &old[at])));
        return is_same.then(|| place.rest(new));
    }
    let has_label = |step: &Step| matches!(step, Step::Wait { label: own, .. } if own == label);
    let next = new.iter().position(has_label)? + 1;
    (loop_at(old, place.next) == loop_at(new, next)).then(|| Place { next, ..place }.rest(new))
}

/// Whether they differ only in their numbers and labels.
fn are_alike(one: &Step, other: &Step) -> bool {
    match (one, other) {
        (Step::Say(one), Step::Say(other))
        | (Step::For { id: one, .. }, Step::For { id: other, .. }) => one == other,
        (Step::Wait { .. }, Step::Wait { .. }) | (Step::EndFor, Step::EndFor) => true,
        _ => false,
    }
}

fn loop_at(script: &[Step], next: usize) -> Option<u32> {
    script[..next].iter().fold(None, |inside, step| match step {
        Step::For { id, .. } => Some(*id),
        Step::EndFor => None,
        _ => inside,
    })
}
