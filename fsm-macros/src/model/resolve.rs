//! Looking up the names in rows.

use std::collections::{HashMap, HashSet};

use super::Unresolved;
use super::patterns::bind_alike;
use super::row::{Part, Row, Target};
use super::tree::{StateId, Tree};
use super::unknown::Role;
use crate::calls::Calls;
use crate::diagnostics::Diagnostics;
use crate::rust::patterns::bindings;
use crate::rust::text;
use crate::rust::token::{Name, Token};
use crate::syntax::{self, Entry, Event, EventPattern, SourcePart, Trigger};

pub struct Resolver<'a, 'r> {
    pub syntax: &'a syntax::Machine<'a>,
    pub tree: &'r Tree<'a>,
    pub events: &'r HashMap<&'a str, &'a Event<'a>>,
    pub unresolved: Unresolved<'a>,
    /// The unknown names that have been reported.
    pub reported: HashSet<&'a str>,
    pub errors: &'r mut Diagnostics,
}

/// What went wrong in the row at hand. Not every fault is a new error.
#[derive(Default)]
struct Faults {
    any: bool,
    in_bindings: bool,
}

impl<'a> Resolver<'a, '_> {
    pub fn row(&mut self, syntax: &'a syntax::Row<'a>) -> Row<'a> {
        let errors_before = self.errors.error_count();
        let mut faults = Faults::default();
        let parts: Vec<_> = syntax
            .source
            .parts
            .iter()
            .map(|part| self.part(part, &mut faults))
            .collect();
        if let Trigger::Event(_, patterns) = &syntax.trigger {
            self.event_patterns(patterns, &mut faults);
        }
        if !faults.any {
            self.check_bindings(syntax, &mut faults);
        }
        let targets: Vec<_> = syntax
            .body
            .targets
            .iter()
            .map(|target| self.target(target))
            .collect();
        let leaves = parts.iter().map(|part| &part.leaves).collect();
        let mut row = Row {
            syntax,
            parts,
            leaves,
            targets,
            interrupting: Vec::new(),
            arms: Vec::new(),
            calls: Row::code(syntax)
                .map(Calls::in_code)
                .fold(Calls::default(), Calls::and),
            is_sound: false,
            compiles: !faults.in_bindings && !syntax.arrow.is_empty() && !self.syntax.gaps.context,
        };
        if !syntax.is_mended && self.errors.error_count() == errors_before {
            self.check_shape(&row);
        }
        row.is_sound = !syntax.is_mended
            && !faults.any
            && row.targets.iter().all(Option::is_some)
            && self.errors.error_count() == errors_before;
        row.find_interrupting(self.tree);
        row.split_into_arms(self.tree);
        row
    }

    /// The compiler would report these too, but on the whole macro.
    fn check_bindings(&mut self, row: &syntax::Row<'a>, faults: &mut Faults) {
        let mut sources = Vec::new();
        for part in &row.source.parts {
            let Some(state) = part.state else { continue };
            let mut names = Vec::new();
            for field in &part.fields {
                names.append(&mut bindings(field.tokens));
            }
            sources.push((state, names));
        }
        let mut is_sound = bind_alike(&sources, self.errors);
        if let Trigger::Event(_, patterns) = &row.trigger {
            let mut events = Vec::new();
            for pattern in patterns {
                let Some(name) = pattern.name else { continue };
                if let (Some(payload), Some(event)) = (pattern.payload, self.events.get(name.text))
                {
                    is_sound &= self.fits_payload(payload, event);
                }
                let payload = pattern.payload.map_or(&[][..], std::slice::from_ref);
                let mut names = bindings(pattern.binding);
                names.append(&mut bindings(payload));
                events.push((name, names));
            }
            is_sound = is_sound && bind_alike(&events, self.errors);
        }
        (faults.any, faults.in_bindings) = (!is_sound, !is_sound);
    }

    fn check_shape(&mut self, row: &Row) {
        let syntax::Row {
            source,
            trigger,
            body,
            ..
        } = row.syntax;
        if row.leaves.is_empty() {
            let wrong = format!("`{}` leaves no state", text::line(source.tokens));
            self.errors.error(
                source.tokens,
                wrong,
                "exclude fewer states, or remove the row",
            );
        } else if body.defer.is_some() && row.is_polled() {
            let help = "give the row one, as in `Busy + Jump => defer`";
            self.errors.error(
                body.tokens,
                "`defer` keeps an event, and this row has none",
                help,
            );
        } else if matches!(trigger, Trigger::None) && body.targets.is_empty() {
            let help = "name the next state, or move this code to the state's `update` hook";
            self.errors.error(
                body.tokens,
                "a row with no trigger must name a target",
                help,
            );
        }
    }

    fn part(&mut self, syntax: &'a SourcePart<'a>, faults: &mut Faults) -> Part<'a> {
        let state = syntax.state.and_then(|name| self.state(name, Role::Source));
        let mut part = Part {
            syntax,
            state,
            fields: Vec::new(),
            leaves: state.map_or_else(
                || self.tree.all_leaves(),
                |state| self.tree[state].leaves.clone(),
            ),
        };
        faults.any |= syntax.state.is_some() && state.is_none();
        if let Some(state) = state {
            self.refuse_tuple(state, syntax.parens);
            for field in &syntax.fields {
                let is_repeat = part
                    .fields
                    .iter()
                    .any(|(_, earlier)| earlier.name.text == field.name.text);
                match self.tree.field_owner(state, field.name.text) {
                    Some(_) if is_repeat => self.repeated_field(field.name),
                    Some(owner) => part.fields.push((owner, field)),
                    None => self.unknown_field(state, field.name, Role::Source),
                }
            }
        }
        if part.fields.len() < syntax.fields.len() || syntax.parens.is_some() {
            (faults.any, faults.in_bindings) = (true, true);
        }
        for name in syntax.conditions.iter().map(|it| &it.state) {
            match (self.state(*name, Role::Source), state) {
                (Some(excluded), Some(state)) if !self.tree.is_inside(excluded, state) => {
                    let parent = self.tree[state].name;
                    let help = format!("`& !` takes a state that is inside `{parent}` out of it");
                    self.errors
                        .error(*name, format!("`{name}` is not inside `{parent}`"), help);
                }
                (Some(excluded), _) => {
                    part.leaves = part.leaves.without(&self.tree[excluded].leaves)
                }
                (None, _) => faults.any = true,
            }
        }
        part
    }

    fn event_patterns(&mut self, patterns: &[EventPattern<'a>], faults: &mut Faults) {
        let binds = patterns.iter().any(|pattern| pattern.payload.is_some());
        for name in patterns.iter().filter_map(|pattern| pattern.name) {
            let is_usable = match self.events.get(name.text) {
                Some(event) => event.guessed_fields.is_none(),
                None => self.syntax.shared_events.is_some(),
            };
            if !is_usable {
                faults.any = true;
                // A lowercase name may have been meant as a binding.
                faults.in_bindings |= binds || name.is_lowercase();
                if !self.events.contains_key(name.text) {
                    self.unknown_event(name);
                }
            }
        }
    }

    fn target(&mut self, syntax: &syntax::Target<'a>) -> Option<Target> {
        let mut target = Target {
            op: syntax.op,
            entry: syntax.entry(),
            state: None,
        };
        let Some(name) = syntax.state() else {
            return Some(target);
        };
        let state = self.state(name, Role::Target)?;
        target.state = Some(state);
        if syntax.entry() != Entry::Initial && self.tree[state].is_leaf() {
            let help = match self.tree[state].parent {
                Some(parent) => format!(
                    "write `{name}` alone, or ask for the history of `{}`",
                    self.tree[parent].name
                ),
                None => {
                    format!("write `{name}` alone, or use `push` and `pop` to come back to a state")
                }
            };
            self.errors.error(
                name,
                format!("`{name}` has no children, so it has no history"),
                help,
            );
            return None;
        }
        if self.refuse_tuple(
            state,
            syntax.group().filter(|group| group.parens().is_some()),
        ) {
            return None;
        }
        for (at, field) in syntax.fields().iter().enumerate() {
            if self.tree[state].field(field.name.text).is_none() {
                self.unknown_field(state, field.name, Role::Target);
            } else if syntax.fields()[..at]
                .iter()
                .any(|earlier| earlier.name.text == field.name.text)
            {
                self.repeated_field(field.name);
            }
        }
        Some(target)
    }

    fn repeated_field(&mut self, name: Name) {
        self.errors.error(
            name,
            format!("the field `{name}` is named twice"),
            "remove one",
        );
    }

    /// Reports `State(..)`, unless the declaration has the same fault. True if there are `parens`.
    fn refuse_tuple(&mut self, state: StateId, parens: Option<&Token>) -> bool {
        let state = &self.tree[state];
        if let Some(parens) = parens.filter(|_| !state.syntax.has_broken_fields) {
            let name = state.name;
            let (wrong, help) = match state.fields.first() {
                Some(field) => (
                    "the data of a state has named fields".to_owned(),
                    format!("write `{name} {{ {}: .. }}`", field.name),
                ),
                None => (
                    format!("`{name}` has no data"),
                    format!("write `{name}` alone; an event follows `+`"),
                ),
            };
            self.errors.error(parens, wrong, help);
        }
        parens.is_some()
    }
}
