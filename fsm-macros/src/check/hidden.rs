//! Rows that can never run, because earlier ones take all that they would.

use std::collections::{HashMap, HashSet};

use super::interrupts::Holding;
use super::quoted;
use crate::diagnostics::Diagnostics;
use crate::model::{Alternative, Leaves, Level, Machine, Row, RowId, Scope};
use crate::plan::Hold;
use crate::rust::patterns::{doubtful_names, is_irrefutable, seems_irrefutable};
use crate::rust::{scopes, text};
use crate::syntax::{Code, EventPattern, Trigger};

/// Reports them, and gives their ids.
pub fn check<'m>(machine: &'m Machine<'m>, errors: &mut Diagnostics) -> HashSet<RowId> {
    let hidden = find(machine, Reading::Sure);
    for (row, hiders) in &hidden {
        let (wrong, help) = explain(row, hiders);
        errors.error(row.head, format!("this row can never run: {wrong}"), help);
    }
    hidden.iter().map(|(row, _)| row.id).collect()
}

/// How a lowercase name in a pattern is read. It may be a variant or a constant that was imported.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    Sure,
    /// It is a variable if its row uses it.
    Likely,
}

/// Each hidden row, with those that hide it.
pub fn find<'m>(
    machine: &'m Machine<'m>,
    reading: Reading,
) -> Vec<(&'m Row<'m>, Vec<&'m Row<'m>>)> {
    let mut covers = Covers::new(machine, reading);
    let mut hidden = Vec::new();
    for row in machine.rows.iter().filter(|row| row.is_sound) {
        match covers.hiders(row) {
            Some(hiders) => hidden.push((row, hiders)),
            None if row.is_unconditional() => covers.add(row),
            None => {}
        }
        covers.note_rival(row);
    }
    hidden
}

/// By row and alternative, the leaves in which no earlier row surely comes first.
pub fn visible_leaves<'m>(machine: &'m Machine<'m>) -> Vec<Vec<Leaves>> {
    let mut covers = Covers::new(machine, Reading::Likely);
    let of_row = |row: &'m Row<'m>| {
        let of_source = |source| {
            covers
                .left_for(row, source, &mut |_, _| {})
                .iter()
                .collect()
        };
        let visible = row.alternatives.iter().map(of_source).collect();
        if row.is_unconditional() {
            covers.add(row);
        }
        covers.note_rival(row);
        visible
    };
    machine.rows.iter().map(of_row).collect()
}

/// What is wrong with a hidden row, and how to mend it.
pub fn explain(row: &Row, hiders: &[&Row]) -> (String, &'static str) {
    let names = text::list(hiders.iter().map(|hider| quoted(hider)), "and");
    let help = match hiders {
        [] => {
            return (
                "it rules out all the states of a region".to_owned(),
                "exclude fewer states, or remove the row",
            );
        }
        _ if hiders.iter().any(|hider| hider.priority() > row.priority()) => {
            "a higher `priority` is tried first; raise this row's, or give the other a guard"
        }
        [only] if text::line(only.head) == text::line(row.head) && row.guard.is_none() => {
            "remove one of the two, or give the first a guard"
        }
        _ => "the first row that matches wins; move this one up, or remove it",
    };
    let verb = if hiders.len() == 1 { "comes" } else { "come" };
    (format!("{names} always {verb} first"), help)
}

/// The occasions on which a row runs.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Occasion<'a> {
    AnyEvent,
    /// With the text of the payload's pattern, or nothing if that matches everything.
    Event(&'a str, String),
    Poll,
    Interrupt,
    Done(Level),
    /// An error within this state, with the text of its pattern as for an event.
    Error(Scope, String),
}

/// The later rows that a cover applies to.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Reach {
    /// The text of the refutable fields of their source, or nothing for any.
    fields: String,
    /// Only those with this own state.
    own_state: Option<Scope>,
}

/// The leaves in which earlier rows surely take an occasion, and those rows.
#[derive(Default)]
struct Cover<'m> {
    leaves: Leaves,
    rows: Vec<(&'m Row<'m>, Leaves)>,
}

struct Covers<'m> {
    machine: &'m Machine<'m>,
    reading: Reading,
    taken: HashMap<(Occasion<'m>, Reach), Cover<'m>>,
    holding: Holding,
    /// By event, the leaves that are parallel to a row that may take it. `None` stands for `+ _`.
    contested: HashMap<Option<&'m str>, Leaves>,
    /// Such an event is offered to the rows around its region, and not to those beside it.
    defers_in_regions: bool,
}

impl<'m> Covers<'m> {
    fn new(machine: &'m Machine<'m>, reading: Reading) -> Self {
        let is_regional = |source: &Alternative| {
            source
                .state
                .is_some_and(|it| machine.tree[it].region.is_some())
        };
        let defers_in_region =
            |row: &Row| row.body.defer.is_some() && row.alternatives.iter().any(is_regional);
        Self {
            machine,
            reading,
            taken: HashMap::new(),
            holding: Holding::default(),
            contested: HashMap::new(),
            defers_in_regions: machine.rows.iter().any(defers_in_region),
        }
    }

    fn hiders(&self, row: &Row<'m>) -> Option<Vec<&'m Row<'m>>> {
        self.hide(row, &mut |_, _| {}).then_some(())?;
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
            .iter()
            .all(|hider| self.surely_stops(hider, row))
            .then_some(hiders)
    }

    /// An interrupt that rests or is held back may let a later one by.
    fn surely_stops(&self, hider: &Row, row: &Row) -> bool {
        let tree = &self.machine.tree;
        if !(hider.is_interrupt() && row.is_interrupt()) {
            return true;
        }
        let holders = self.machine.rows[..hider.id]
            .iter()
            .filter(|it| it.is_interrupt() && Hold::between(it, hider, tree));
        holders
            .chain([hider])
            .all(|holder| Hold::between(holder, row, tree))
    }

    /// Whether `row` is hidden. `note` hears of each cover that takes some of the given leaves.
    fn hide(&self, row: &Row<'m>, note: &mut impl FnMut(&Cover<'m>, &Leaves)) -> bool {
        row.alternatives.iter().all(|source| {
            let is_too_few = |left: &Leaves| match self.defers_in_regions && row.takes_event() {
                true => left.is_empty(),
                false => !self.machine.tree.can_be_filled_from(source.state, left),
            };
            self.left_for(row, source, note).iter().all(is_too_few)
        })
    }

    /// The leaves that earlier rows leave to this source, for each event or poll that it may take.
    fn left_for(
        &self,
        row: &Row<'m>,
        source: &Alternative,
        note: &mut impl FnMut(&Cover<'m>, &Leaves),
    ) -> Vec<Leaves> {
        let mut left = |occasions: &[Occasion<'m>]| self.take_all(row, source, occasions, note);
        let of_event = |pattern: &EventPattern<'m>| match pattern.name {
            Some(name) => vec![left(&[
                Occasion::AnyEvent,
                whole_event(name.text),
                self.occasion(row, pattern),
            ])],
            None if self.machine.events.is_empty() => vec![left(&[Occasion::AnyEvent])],
            None => (self.machine.events.iter())
                .map(|event| left(&[Occasion::AnyEvent, whole_event(event.name.text)]))
                .collect(),
        };
        let also = match row.trigger {
            Trigger::Event(_, patterns) => return patterns.iter().flat_map(of_event).collect(),
            Trigger::Failed(_, pattern) => {
                let around = source
                    .state
                    .into_iter()
                    .flat_map(|it| self.machine.tree.outwards(it));
                let both = |scope| {
                    [
                        Occasion::Error(scope, String::new()),
                        self.error(row, scope, pattern),
                    ]
                };
                return vec![left(&Vec::from_iter(
                    around.map(Some).chain([None]).flat_map(both),
                ))];
            }
            Trigger::Done(_) if !source.join.skips_own => {
                Occasion::Done(source.level(&self.machine.tree))
            }
            Trigger::None if row.is_interrupt() => Occasion::Interrupt,
            _ => return vec![left(&[Occasion::Poll])],
        };
        vec![left(&[Occasion::Poll, also])]
    }

    fn take_all(
        &self,
        row: &Row,
        source: &Alternative,
        occasions: &[Occasion<'m>],
        note: &mut impl FnMut(&Cover<'m>, &Leaves),
    ) -> Leaves {
        let tree = &self.machine.tree;
        let mut left = source.leaves.clone();
        let own_fields = Some(self.refutable_fields(row, source)).filter(|it| !it.is_empty());
        let own_state = Some(source.state).filter(|_| tree.has_regions);
        for fields in [String::new()].into_iter().chain(own_fields) {
            for own_state in [None].into_iter().chain(own_state.map(Some)) {
                for occasion in occasions {
                    let reach = Reach {
                        fields: fields.clone(),
                        own_state,
                    };
                    if let Some(cover) = self.taken.get(&(occasion.clone(), reach)) {
                        note(cover, &left);
                        left = left.without(&cover.leaves);
                    }
                }
            }
        }
        left
    }

    fn add(&mut self, row: &'m Row<'m>) {
        for (at, source) in row.alternatives.iter().enumerate() {
            if source.has_settled_conditions(&self.machine.tree) {
                match *row.trigger {
                    Trigger::Event(..) => self.add_event(row, source, &row.alternatives[..at]),
                    Trigger::Failed(_, pattern) => {
                        let occasion = self.error(row, source.state, pattern);
                        self.take(row, source, occasion, None, source.leaves.clone());
                    }
                    _ => self.add_polled(row, source),
                }
            }
        }
    }

    fn add_event(&mut self, row: &'m Row<'m>, source: &Alternative, earlier: &[Alternative]) {
        let tree = &self.machine.tree;
        // The row fires once, so an earlier alternative may take other leaves in place of these.
        let mut leaves = source.leaves.clone();
        for own in earlier
            .iter()
            .filter_map(|it| it.state)
            .filter(|_| tree.has_regions)
        {
            leaves = leaves.without(&tree.leaves_parallel_to(own));
        }
        for pattern in row.trigger.event_patterns() {
            let occasion = self.occasion(row, pattern);
            if tree.lanes_in(source.state).len() == 1 {
                self.take(row, source, occasion, None, leaves.clone());
                continue;
            }
            // It is skipped if a row has taken one of its regions, which leaves the others free.
            let name = pattern.name.map(|name| name.text);
            let rivals = self
                .contested
                .iter()
                .filter(|(event, _)| event.zip(name).is_none_or(|(theirs, ours)| theirs == ours));
            let uncontested = leaves.without(&rivals.map(|(_, leaves)| leaves).collect());
            self.take(row, source, occasion.clone(), None, uncontested);
            self.take(row, source, occasion, Some(source.state), leaves.clone());
        }
    }

    fn add_polled(&mut self, row: &'m Row<'m>, source: &Alternative) {
        let tree = &self.machine.tree;
        match row.trigger {
            _ if row.can_stay() => {}
            Trigger::Done(_) if source.join.others.is_empty() && !row.can_keep(source, tree) => {
                self.take(
                    row,
                    source,
                    Occasion::Done(source.level(tree)),
                    None,
                    source.leaves.clone(),
                );
            }
            Trigger::None => {
                if row.is_interrupt() {
                    self.take(
                        row,
                        source,
                        Occasion::Interrupt,
                        None,
                        source.leaves.clone(),
                    );
                }
                let leaves = self.holding.free_leaves(row, &source.leaves, tree);
                self.take(row, source, Occasion::Poll, None, leaves);
            }
            _ => {}
        }
    }

    fn take(
        &mut self,
        row: &'m Row<'m>,
        source: &Alternative,
        occasion: Occasion<'m>,
        own_state: Option<Scope>,
        leaves: Leaves,
    ) {
        let fields = self.refutable_fields(row, source);
        let cover = self
            .taken
            .entry((occasion, Reach { fields, own_state }))
            .or_default();
        cover.leaves.add(&leaves);
        cover.rows.push((row, leaves));
    }

    /// Notes how any row, with or without a guard, can keep a later one from hiding others.
    fn note_rival(&mut self, row: &'m Row<'m>) {
        let tree = &self.machine.tree;
        self.holding.add(row, tree);
        for pattern in row
            .trigger
            .event_patterns()
            .iter()
            .filter(|_| tree.has_regions)
        {
            let contested = self
                .contested
                .entry(pattern.name.map(|name| name.text))
                .or_default();
            for own in row.alternatives.iter().filter_map(|source| source.state) {
                contested.add(&tree.leaves_parallel_to(own));
            }
        }
    }

    fn matches_all(&self, row: &Row, pattern: Code) -> bool {
        let is_used = |name: &str| {
            let mut code = [row.trigger.time(), row.guard, Some(row.body.tokens)]
                .into_iter()
                .flatten();
            code.any(|code| !scopes::uses(code, name).is_empty())
        };
        match self.reading {
            Reading::Sure => is_irrefutable(pattern),
            Reading::Likely => {
                seems_irrefutable(pattern)
                    && doubtful_names(pattern)
                        .iter()
                        .all(|name| is_used(name.text))
            }
        }
    }

    fn occasion(&self, row: &Row, pattern: &EventPattern<'m>) -> Occasion<'m> {
        let Some(name) = pattern.name else {
            return Occasion::AnyEvent;
        };
        match pattern.payload.map(std::slice::from_ref) {
            Some(payload) if !self.matches_all(row, payload) => {
                Occasion::Event(name.text, text::line(payload))
            }
            _ => whole_event(name.text),
        }
    }

    fn error(&self, row: &Row, within: Scope, pattern: Code) -> Occasion<'m> {
        let text = (!self.matches_all(row, pattern)).then(|| text::line(pattern));
        Occasion::Error(within, text.unwrap_or_default())
    }

    fn refutable_fields(&self, row: &Row, source: &Alternative) -> String {
        let refutable = source
            .fields
            .iter()
            .filter(|(_, field)| !self.matches_all(row, field.pattern));
        refutable
            .map(|(owner, field)| format!("{owner} {};", text::line(field.tokens)))
            .collect()
    }
}

fn whole_event(name: &str) -> Occasion<'_> {
    Occasion::Event(name, String::new())
}
