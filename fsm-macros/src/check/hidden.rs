//! Rows that can never run, because earlier ones take all that they would.

use std::collections::HashMap;

use crate::diagnostics::Diagnostics;
use crate::model::{Alternative, Leaves, Level, Machine, Row};
use crate::rust::patterns::is_irrefutable;
use crate::rust::text;
use crate::syntax::{EventPattern, Trigger};

/// The occasions on which a row runs.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Occasion<'a> {
    AnyEvent,
    /// With the text of the payload's pattern, or nothing if that matches everything.
    Event(&'a str, String),
    Poll,
    Interrupt,
    Done(Level),
}

/// The leaves in which earlier rows surely take an occasion, and those rows.
#[derive(Default)]
struct Cover<'m> {
    leaves: Leaves,
    rows: Vec<(&'m Row<'m>, Leaves)>,
}

struct Covers<'m> {
    machine: &'m Machine<'m>,
    /// By occasion and by the text of the source's refutable fields.
    taken: HashMap<(Occasion<'m>, String), Cover<'m>>,
    /// Where an interrupt so far may hold the later ones back.
    holding: Leaves,
}

pub fn check<'m>(machine: &'m Machine<'m>, errors: &mut Diagnostics) {
    let mut covers = Covers {
        machine,
        taken: HashMap::new(),
        holding: Leaves::default(),
    };
    for row in machine.rows.iter().filter(|row| row.is_sound) {
        if covers.hide(row, &mut |_, _| {}) {
            report(row, &covers.hiders(row), errors);
        } else if row.is_unconditional() {
            covers.add(row);
        }
        if row.is_interrupt() {
            covers.holding.add(&row.holding_leaves(&machine.tree));
        }
    }
}

impl<'m> Covers<'m> {
    /// Whether `row` is hidden. `note` hears of each cover that takes some of the given leaves.
    fn hide(&self, row: &Row<'m>, note: &mut impl FnMut(&Cover<'m>, &Leaves)) -> bool {
        row.alternatives.iter().all(|source| {
            let mut is_taken = |occasions: &[Occasion<'m>]| self.take_all(source, occasions, note);
            match row.trigger {
                Trigger::Event(_, patterns) => patterns.iter().all(|pattern| match pattern.name {
                    Some(name) => is_taken(&[
                        Occasion::AnyEvent,
                        whole_event(name.text),
                        occasion(pattern),
                    ]),
                    None if self.machine.events.is_empty() => is_taken(&[Occasion::AnyEvent]),
                    None => (self.machine.events.iter())
                        .all(|event| is_taken(&[Occasion::AnyEvent, whole_event(event.name.text)])),
                }),
                Trigger::Done(_) => is_taken(&[
                    Occasion::Poll,
                    Occasion::Done(source.level(&self.machine.tree)),
                ]),
                Trigger::None if row.is_interrupt() => {
                    is_taken(&[Occasion::Poll, Occasion::Interrupt])
                }
                Trigger::None | Trigger::After(_) | Trigger::AfterOnce(_) | Trigger::For(_) => {
                    is_taken(&[Occasion::Poll])
                }
            }
        })
    }

    fn take_all(
        &self,
        source: &Alternative,
        occasions: &[Occasion<'m>],
        note: &mut impl FnMut(&Cover<'m>, &Leaves),
    ) -> bool {
        let mut left = source.leaves.clone();
        let own_fields = refutable_fields(source);
        let field_patterns = [
            Some(String::new()),
            (!own_fields.is_empty()).then_some(own_fields),
        ];
        for fields in field_patterns.into_iter().flatten() {
            for occasion in occasions {
                if let Some(cover) = self.taken.get(&(occasion.clone(), fields.clone())) {
                    note(cover, &left);
                    left = left.without(&cover.leaves);
                }
            }
        }
        left.is_empty()
    }

    fn hiders(&self, row: &Row<'m>) -> Vec<&'m Row<'m>> {
        let mut hiders = Vec::new();
        self.hide(row, &mut |cover, leaves| {
            let mut left = leaves.clone();
            for (earlier, taken) in &cover.rows {
                if left.is_empty() {
                    break;
                }
                if left.intersects(taken) {
                    hiders.push(*earlier);
                    left = left.without(taken);
                }
            }
        });
        hiders.sort_by_key(|row| row.head[0].order);
        hiders.dedup_by_key(|row| row.id);
        hiders
    }

    fn add(&mut self, row: &'m Row<'m>) {
        let tree = &self.machine.tree;
        let is_settled = |source: &&Alternative| source.outside_conditions(tree).is_empty();
        for source in row.alternatives.iter().filter(is_settled) {
            let mut take = |occasion, leaves: Leaves| {
                let cover = self
                    .taken
                    .entry((occasion, refutable_fields(source)))
                    .or_default();
                cover.leaves.add(&leaves);
                cover.rows.push((row, leaves));
            };
            match row.trigger {
                Trigger::Event(_, patterns) => {
                    for pattern in patterns {
                        take(occasion(pattern), source.leaves.clone());
                    }
                }
                _ if row.can_stay() => {}
                Trigger::Done(_) if !row.can_keep(source, tree) => {
                    take(Occasion::Done(source.level(tree)), source.leaves.clone());
                }
                Trigger::None if row.is_interrupt() => {
                    take(Occasion::Interrupt, source.leaves.clone());
                    take(
                        Occasion::Poll,
                        source
                            .leaves
                            .without(&row.resting_leaves(tree))
                            .without(&self.holding),
                    );
                }
                Trigger::None => take(Occasion::Poll, source.leaves.clone()),
                Trigger::Done(_) | Trigger::After(_) | Trigger::AfterOnce(_) | Trigger::For(_) => {}
            }
        }
    }
}

fn whole_event(name: &str) -> Occasion<'_> {
    Occasion::Event(name, String::new())
}

fn occasion<'a>(pattern: &EventPattern<'a>) -> Occasion<'a> {
    let Some(name) = pattern.name else {
        return Occasion::AnyEvent;
    };
    match pattern.payload.map(std::slice::from_ref) {
        Some(payload) if !is_irrefutable(payload) => {
            Occasion::Event(name.text, text::line(payload))
        }
        _ => whole_event(name.text),
    }
}

fn refutable_fields(source: &Alternative) -> String {
    let refutable = source
        .fields
        .iter()
        .filter(|(_, field)| !is_irrefutable(field.pattern));
    refutable
        .map(|(owner, field)| format!("{owner} {};", text::line(field.tokens)))
        .collect()
}

fn report(row: &Row, hiders: &[&Row], errors: &mut Diagnostics) {
    let describe = |row: &&Row| {
        let body = text::line(row.body.tokens);
        let body = if body.chars().count() > 24 {
            ".."
        } else {
            &body
        };
        format!("{} => {body}", text::line(row.head))
    };
    let names = text::list(hiders.iter().map(describe), "and");
    let verb = if hiders.len() == 1 { "comes" } else { "come" };
    let wrong = format!("this row can never run: {names} always {verb} first");
    let help = match hiders {
        _ if hiders.iter().any(|hider| hider.priority() > row.priority()) => {
            "a higher `priority` is tried first; raise this row's, or give the other a guard"
        }
        [only] if text::line(only.head) == text::line(row.head) && row.guard.is_none() => {
            "remove one of the two, or give the first a guard"
        }
        _ => "the first row that matches wins; move this one up, or remove it",
    };
    errors.error(row.head, wrong, help);
}
