//! Looking up the names in rows and hooks.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Unresolved;
use super::bindings::{Bindings, bind_alike};
use super::hook::Hook;
use super::row::Row;
use super::tree::{StateId, Tree};
use crate::calls::{self, Calls};
use crate::diagnostics::{Diagnostics, Place};
use crate::rust::patterns::{bindings, sure_bindings, sure_field_bindings};
use crate::rust::text;
use crate::rust::token::{Name, Token};
use crate::syntax::{self, Code, Event, EventPattern, Trigger};

pub struct Resolver<'a, 'r> {
    pub syntax: &'a syntax::Machine<'a>,
    pub tree: &'r Tree<'a>,
    pub events: &'r HashMap<&'a str, &'a Event<'a>>,
    pub unresolved: Unresolved<'a>,
    pub timed_since: BTreeSet<StateId>,
    /// The unknown names that have been reported.
    pub reported: HashSet<&'a str>,
    pub errors: &'r mut Diagnostics,
}

/// What went wrong in the row at hand. Not every fault is a new error.
#[derive(Default)]
pub struct Faults {
    pub any: bool,
    /// Its code would add errors of its own.
    pub in_code: bool,
}

impl<'a> Resolver<'a, '_> {
    pub fn row(&mut self, syntax: &'a syntax::Row<'a>) -> Row<'a> {
        let errors_before = self.errors.error_count();
        let mut faults = Faults::default();
        let mut alternatives: Vec<_> = (syntax.source.parts.iter())
            .map(|part| self.alternative(part, &mut faults))
            .collect();
        if let Trigger::Event(_, patterns) = &syntax.trigger {
            self.event_patterns(patterns, &mut faults);
        }
        if !faults.any {
            self.check_bindings(syntax, &mut faults);
        }
        let targets = (syntax.body.targets.iter())
            .map(|target| self.target(target, &mut alternatives, &faults))
            .collect();
        Row::code(syntax).for_each(|code| self.states_asked_about(code));
        let mut row = Row {
            id: 0,
            attrs: &syntax.attrs,
            head: syntax.head,
            word_if: syntax.tokens.iter().find(|it| it.is("if")),
            source: syntax.source.tokens,
            leaves: alternatives.iter().map(|it| &it.leaves).collect(),
            alternatives,
            trigger: &syntax.trigger,
            guard: syntax.guard,
            arrow: syntax.arrow,
            body: &syntax.body,
            targets,
            interrupting: Vec::new(),
            calls: (Row::code(syntax).map(Calls::in_code)).fold(Calls::default(), Calls::and),
            is_sound: false,
            compiles: !faults.in_code && !syntax.arrow.is_empty() && !self.syntax.gaps.context,
        };
        if !syntax.is_mended && self.errors.error_count() == errors_before {
            self.check_shape(&row, &faults);
        }
        row.is_sound = !syntax.is_mended
            && !faults.any
            && row.targets.iter().all(Option::is_some)
            && self.errors.error_count() == errors_before;
        row.find_interrupting(self.tree);
        row
    }

    pub fn on_hook(&mut self, syntax: &'a syntax::Hook<'a>) -> Hook<'a> {
        let hook = Hook::new(syntax, !self.syntax.gaps.context);
        self.states_asked_about(hook.code());
        if let Some(call) =
            calls::first_about_own_state(hook.code()).filter(|_| self.tree.has_regions)
        {
            let help = "move it to a hook or a row of the state that you mean";
            self.no_single_leaf(call, &format!("fsm.{}()", call.tree), help);
        }
        hook
    }

    pub fn on_every_state(&mut self, syntax: &'a syntax::Hook<'a>) -> Hook<'a> {
        let mut hook = Hook::new(syntax, !self.syntax.gaps.context);
        self.states_asked_about(hook.code());
        let has_many = self.tree.is_nested() || self.tree.has_regions;
        if let Some(call) = calls::first_named(hook.code(), "finish").filter(|_| has_many) {
            let wrong = "`fsm.finish()` needs a state here: several are active at once";
            self.errors.error(
                call,
                wrong,
                "move it to a hook or a row of the state that you mean",
            );
            hook.compiles = false;
        }
        hook
    }

    /// Looks up the states in `fsm.is(..)` and `fsm.since(..)`, and sees that `fsm.id()` has one.
    pub fn states_asked_about(&mut self, code: Code<'a>) {
        if let Some(call) = calls::first_named(code, "id").filter(|_| self.tree.has_regions) {
            let wrong = "there is no one `fsm.id()`: with regions, several leaves are active";
            self.errors
                .error(call, wrong, "ask about a state, as in `fsm.is(Running)`");
        }
        for (name, is_since) in calls::asked_about(code, &self.syntax.edits) {
            let state = self.state(name, Role::Source);
            self.timed_since.extend(state.filter(|_| is_since));
        }
    }

    fn no_single_leaf<'t>(&mut self, at: impl Into<Place<'t>>, what: &str, help: &str) {
        let wrong = format!("`{what}` needs a state here: with regions, several leaves are active");
        self.errors.error(at, wrong, help);
    }

    /// The compiler would report these too, but on the whole macro.
    fn check_bindings(&mut self, row: &syntax::Row<'a>, faults: &mut Faults) {
        let mut sources = Vec::new();
        for part in &row.source.parts {
            let Some(state) = part.state else { continue };
            let required = part.conditions.iter().filter(|it| !it.is_negated);
            let fields = (part.fields.iter()).chain(required.flat_map(|it| &it.fields));
            sources.push(Bindings {
                alternative: state,
                sure: fields
                    .clone()
                    .flat_map(|it| sure_field_bindings(it.tokens))
                    .collect(),
                possible: fields.flat_map(|field| bindings(field.tokens)).collect(),
            });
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
                let patterns = [pattern.binding, payload];
                events.push(Bindings {
                    alternative: name,
                    sure: patterns.into_iter().flat_map(sure_bindings).collect(),
                    possible: patterns.into_iter().flat_map(bindings).collect(),
                });
            }
            is_sound = is_sound && bind_alike(&events, self.errors);
        }
        (faults.any, faults.in_code) = (!is_sound, !is_sound);
    }

    fn check_shape(&mut self, row: &Row, faults: &Faults) {
        let (tree, body) = (self.tree, row.body);
        let is_of_any_state = row.alternatives.iter().any(|it| it.state.is_none());
        if row.leaves.is_empty() {
            let wrong = format!("`{}` leaves no state", text::line(row.source));
            let help = "exclude fewer states, or remove the row";
            self.errors.error(row.source, wrong, help);
        } else if let (Trigger::Failed(word, _), None) = (row.trigger, self.syntax.error) {
            let help =
                "write `error YourError;` before `states`, and the machine's code may use `?`";
            self.errors
                .error(*word, "`failed` needs an `error` line", help);
        } else if body.defer.is_some() && !row.takes_event() {
            let help = "give the row one, as in `Busy + Jump => defer`";
            self.errors.error(
                body.tokens,
                "`defer` keeps an event, and this row has none",
                help,
            );
        } else if matches!(row.trigger, Trigger::None) && body.targets.is_empty() {
            let help = "name the next state, or move this code to the state's `update` hook";
            self.errors.error(
                body.tokens,
                "a row with no trigger must name a target",
                help,
            );
        } else if tree.has_regions && is_of_any_state && row.uses_own_state() && !faults.any {
            let what = match row.trigger {
                Trigger::After(_) | Trigger::AfterOnce(_) => "after",
                Trigger::For(_) => "for",
                Trigger::Done(_) => "done",
                _ if row.calls.elapsed => "fsm.elapsed()",
                _ => "fsm.finish()",
            };
            let help =
                "start the row with the state that you mean, as in `Alive` or `Alive & !Rolling`";
            self.no_single_leaf(row.source, what, help);
        }
    }

    /// Those of a script's waits.
    pub fn awaited_events(&mut self, patterns: &[EventPattern<'a>]) {
        self.event_patterns(patterns, &mut Faults::default());
        for pattern in patterns {
            let event = pattern.name.and_then(|name| self.events.get(name.text));
            if let Some((payload, event)) = pattern
                .payload
                .zip(event.filter(|it| it.guessed_fields.is_none()))
            {
                self.fits_payload(payload, event);
            }
        }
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
                faults.in_code |= binds || name.is_lowercase();
                if !self.events.contains_key(name.text) {
                    self.unknown_event(name);
                }
            }
        }
    }

    pub(super) fn repeated_field(&mut self, name: Name) {
        self.errors.error(
            name,
            format!("the field `{name}` is named twice"),
            "remove one",
        );
    }

    /// Reports `State(..)`, unless the declaration has the same fault. True if there are `parens`.
    pub(super) fn refuse_tuple(&mut self, state: StateId, parens: Option<&Token>) -> bool {
        let state = &self.tree[state];
        if let Some(parens) = parens.filter(|_| !state.has_broken_fields) {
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

    /// Reports `later` if it can't be active together with `earlier`. True if it can.
    pub(super) fn require_together(
        &mut self,
        earlier: StateId,
        later: StateId,
        at: Name,
        help: &str,
    ) -> bool {
        let tree = self.tree;
        let is_possible = tree.can_be_active_together(earlier, later);
        if !is_possible {
            let wrong = format!(
                "`{}` and `{at}` can't be active together",
                tree[earlier].name
            );
            self.errors.error(at, wrong, help);
        }
        is_possible
    }
}

/// Where in a row a state is named.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Source,
    Target,
}
