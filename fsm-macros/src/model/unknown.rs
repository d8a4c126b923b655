//! Names that can't be found, and what was probably meant.

use super::resolve::{Resolver, Role};
use super::tree::StateId;
use crate::rust::text;
use crate::rust::token::{self, Name};

impl<'a> Resolver<'a, '_> {
    pub(super) fn state(&mut self, name: Name<'a>, role: Role) -> Option<StateId> {
        if let Some(state) = self.tree.find(name.text) {
            return Some(state);
        }
        if !(role == Role::Target && name.is_lowercase()) {
            self.unresolved.states.push(Some(name));
        }
        if self.syntax.gaps.states {
            return None;
        }
        let tree = self.tree;
        let known = || tree.states.iter().map(|state| state.name.text);
        if self.events.contains_key(name.text) {
            let help = match role {
                Role::Source => format!("a row starts with a state: `State + {name} => Target`"),
                Role::Target => {
                    format!("name a state; to queue the event, write `fsm.raise({name})`")
                }
            };
            self.errors
                .error(name, format!("`{name}` is an event, not a state"), help);
            return None;
        }
        let nearest = self.errors.nearest(name.text, known());
        if self.is_known_fault(name, nearest) {
            return None;
        }
        let help = match nearest {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if role == Role::Target && name.is_lowercase() => {
                "a bare name here is the next state, never a variable; to stay, write `{}`"
                    .to_owned()
            }
            None => format!(
                "declare it in `states`, or use {}",
                text::list(known(), "or")
            ),
        };
        self.errors
            .error(name, format!("unknown state `{name}`"), help);
        None
    }

    pub(super) fn unknown_event(&mut self, name: Name<'a>) {
        self.unresolved.events.push(Some(name));
        if self.syntax.gaps.events {
            return;
        }
        if self.tree.find(name.text).is_some() {
            let help =
                format!("an event follows `+`; for a row from several states, write `A | {name}`");
            return self
                .errors
                .error(name, format!("`{name}` is a state, not an event"), help);
        }
        let syntax = self.syntax;
        let known = || syntax.events.iter().map(|event| event.name.text);
        let nearest = self.errors.nearest(name.text, known());
        if self.is_known_fault(name, nearest) {
            return;
        }
        let help = match nearest {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if name.is_lowercase() => format!("to bind any event, write `{name} @ _`"),
            None if self.events.is_empty() => {
                format!("declare it before `transitions`: `events {{ {name} }}`")
            }
            None => format!(
                "declare it in `events`, or use {}",
                text::list(known(), "or")
            ),
        };
        self.errors
            .error(name, format!("unknown event `{name}`"), help);
    }

    /// A declaration that is missing or misspelt is one mistake, however many rows use the name.
    /// But if rows also use the `nearest` name, each stray spelling is a mistake of its own.
    pub(super) fn is_known_fault(&mut self, name: Name<'a>, nearest: Option<&str>) -> bool {
        let is_used = |nearest: &str| {
            let mut code = self
                .syntax
                .rows
                .iter()
                .flat_map(|row| [row.head, row.body.tokens]);
            code.any(|code| token::any_deep(code, &|token| token.is(nearest)))
        };
        !self.reported.insert(name.text) && !nearest.is_some_and(is_used)
    }

    pub(super) fn unknown_field(&mut self, state: StateId, name: Name<'a>, role: Role) {
        let tree = self.tree;
        if tree.sees_broken_fields(state) {
            return;
        }
        let visible = tree
            .outwards(state)
            .take(if role == Role::Source { usize::MAX } else { 1 });
        let known: Vec<_> = visible
            .flat_map(|id| &tree[id].fields)
            .map(|field| field.name.text)
            .collect();
        let owner = tree.field_owner(state, name.text);
        let nearest = self.errors.nearest(name.text, known.iter().copied());
        if owner.is_none() && nearest.is_some() && self.is_known_fault(name, nearest) {
            return;
        }
        let help = if let Some(owner) = owner {
            format!(
                "it belongs to `{}`, and a target sets only its own fields",
                tree[owner].name
            )
        } else if let Some(nearest) = nearest {
            format!("did you mean `{nearest}`?")
        } else if known.is_empty() {
            format!(
                "declare it in `states`: `{} {{ {name}: Type }}`",
                tree[state].name
            )
        } else {
            format!("it has {}", text::list(known, "and"))
        };
        self.errors.error(
            name,
            format!("`{}` has no field `{name}`", tree[state].name),
            help,
        );
    }
}
