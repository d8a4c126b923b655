//! Looking up the targets of a row.

use super::resolve::Role;
use super::resolve::{Faults, Resolver};
use super::row::{Alternative, Move, Place, Target};
use super::tree::StateId;
use crate::rust::token::Name;
use crate::syntax::{self, Entry, Op};

impl<'a> Resolver<'a, '_> {
    /// Also tells each alternative of the source what the target moves out of it.
    pub(super) fn target(
        &mut self,
        syntax: &syntax::Target<'a>,
        alternatives: &mut [Alternative<'a>],
        faults: &Faults,
    ) -> Option<Target> {
        let places: Vec<_> = syntax.places.iter().map(|it| self.place(it)).collect();
        let places = places.into_iter().collect::<Option<Vec<_>>>();
        let mut target = places
            .filter(|places| self.fit_together(places, &syntax.places))
            .map(|places| Target {
                op: syntax.op,
                places,
            });
        for alternative in alternatives {
            let moves =
                (target.as_ref()).and_then(|it| self.moves(it, syntax, alternative, faults));
            target = target.filter(|_| moves.is_some());
            alternative.moves.push(moves.unwrap_or_default());
        }
        target
    }

    fn place(&mut self, syntax: &syntax::Place<'a>) -> Option<Place> {
        let (tree, name) = (self.tree, syntax.state);
        let state = self.state(name, Role::Target)?;
        if syntax.entry != Entry::Initial && tree[state].is_leaf() {
            let help = match tree[state].parent {
                Some(parent) => format!(
                    "write `{name}` alone, or ask for the history of `{}`",
                    tree[parent].name
                ),
                None => {
                    format!("write `{name}` alone, or use `push` and `pop` to come back to a state")
                }
            };
            let wrong = format!("`{name}` has no children, so it has no history");
            self.errors.error(name, wrong, help);
            return None;
        }
        if self.refuse_tuple(state, syntax.group.filter(|group| group.parens().is_some())) {
            return None;
        }
        for (at, field) in syntax.fields.iter().enumerate() {
            let mut earlier = syntax.fields[..at].iter();
            if tree[state].field(field.name.text).is_none() {
                self.unknown_field(state, field.name, Role::Target);
            } else if earlier.any(|earlier| earlier.name.text == field.name.text) {
                self.repeated_field(field.name);
            }
        }
        let entry = match syntax.entry {
            // All of its children were active, so there is none to choose.
            Entry::History if tree[state].has_regions => Entry::Initial,
            entry => entry,
        };
        Some(Place { state, entry })
    }

    /// Reports the first state of a tuple that doesn't go with an earlier one. True if there is none.
    fn fit_together(&mut self, places: &[Place], syntax: &[syntax::Place]) -> bool {
        let tree = self.tree;
        for (at, later) in places.iter().enumerate() {
            let name = syntax[at].state;
            for (earlier, written) in places[..at].iter().zip(syntax) {
                let help =
                    "a tuple names states of different regions, or a parent and a state inside it";
                if !self.require_together(earlier.state, later.state, name, help) {
                    return false;
                }
                let restores = |outer: &Place, written: &syntax::Place, inner: &Place| {
                    written.entry != Entry::Initial && tree.holds(outer.state, inner.state)
                };
                let wrong = if earlier.state == later.state {
                    format!("`{name}` is named twice")
                } else if restores(earlier, written, later) || restores(later, &syntax[at], earlier)
                {
                    format!(
                        "`{}` and `{name}` both choose the same children",
                        written.state
                    )
                } else {
                    continue;
                };
                self.errors.error(name, wrong, "remove one");
                return false;
            }
        }
        true
    }

    fn moves(
        &mut self,
        target: &Target,
        syntax: &syntax::Target<'a>,
        source: &Alternative,
        faults: &Faults,
    ) -> Option<Vec<Move>> {
        let mut moves: Vec<Move> = Vec::new();
        for (place, written) in target.places.iter().zip(&syntax.places) {
            for field in &written.fields {
                let Some(name) = field.moved else { continue };
                // The source is not what was meant, so the field can't be looked for.
                if faults.any {
                    return None;
                }
                let owner = self.moved_owner(name, source)?;
                let from = self.position(owner, name)?;
                let to = self.position(place.state, field.name)?;
                self.require_exit(target, from.0, name)?;
                if moves.iter().any(|earlier| earlier.from == from) {
                    let help = "a value has one owner; clone it for the other field";
                    (self.errors).error(name, format!("`{name}` is moved twice"), help);
                    return None;
                }
                moves.extend((moves.iter().all(|it| it.to != to)).then_some(Move { from, to }));
            }
        }
        Some(moves)
    }

    fn position(&self, state: StateId, name: Name) -> Option<(StateId, usize)> {
        let mut fields = self.tree[state].fields.iter();
        Some((
            state,
            fields.position(|field| field.name.text == name.text)?,
        ))
    }

    fn moved_owner(&mut self, name: Name<'a>, source: &Alternative) -> Option<StateId> {
        let required = source.conditions.iter().filter(|it| !it.is_negated);
        let states: Vec<_> =
            (source.state.into_iter().chain(required.map(|it| it.state))).collect();
        let owner = (states.iter()).find_map(|state| self.tree.field_owner(*state, name.text));
        match (owner, states.first()) {
            (Some(_), _) => {}
            (None, Some(state)) => self.unknown_field(*state, name, Role::Source),
            (None, None) => {
                let wrong = format!("this row names no state to take `{name}` from");
                let help = "start the row with the state that has the field";
                self.errors.error(name, wrong, help);
            }
        }
        owner
    }

    fn require_exit(&mut self, target: &Target, owner: StateId, name: Name) -> Option<()> {
        if target.exits(owner, self.tree) {
            return Some(());
        }
        let owner = self.tree[owner].name;
        let (fate, help) = match target.op {
            Op::Push => (
                "is only suspended",
                "clone it, or leave out `push`".to_owned(),
            ),
            _ => (
                "stays active",
                format!("clone it, or name `{owner}` in the target too, to enter it anew"),
            ),
        };
        let wrong = format!("`{name}` can't be moved, because `{owner}` {fate}");
        self.errors.error(name, wrong, help);
        None
    }
}
