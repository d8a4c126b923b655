//! Reading what the machine remembers of states that it has left.

use super::atom::{Errors, Read, refuse};
use super::input::Input;
use super::{Reader, Style, path, values};
use crate::save::format::LEAF_SEPARATOR;
use crate::save::schema::Schema;
use crate::save::set::Set;

const LEAVES: &str = "the names of leaves";

fn names(leaves: &str) -> impl Iterator<Item = &str> {
    leaves.split(LEAF_SEPARATOR.trim()).map(str::trim)
}

/// The state that a key of a map names, which must not be among the `earlier` ones.
fn state_if_known(
    schema: &Schema,
    name: &str,
    earlier: &mut Set,
    errors: &mut Errors,
) -> Read<Option<usize>> {
    match schema.find(name) {
        Some(state) if !earlier.insert(state) => {
            refuse!(errors, "`{}` is named twice", schema.name(state))
        }
        state => Ok(state),
    }
}

impl Reader {
    /// An entry for a parent that no row returns to any more is dropped, whatever it names.
    pub(super) fn history(&mut self, input: &mut dyn Input) -> Read {
        let schema = self.schema;
        let mut parents = Set::default();
        values::map(
            input,
            "a map from parents to leaves",
            &mut |name, errors| state_if_known(schema, name, &mut parents, errors),
            &mut |parent, input| match parent {
                Some(parent) if schema.states[parent].history.is_some() => {
                    self.remember(parent, input)
                }
                _ => values::text(input, LEAVES, &mut |leaves, errors| {
                    self.forget(parent, leaves, errors)
                }),
            },
        )
    }

    fn remember(&mut self, parent: usize, input: &mut dyn Input) -> Read {
        let schema = self.schema;
        let mut named = Set::default();
        let is_old = self.style == Style::Old;
        let last_inside = parent + schema.states[parent].inside;
        let may_forget = || (parent..=last_inside).any(|state| schema.rescuer(state).is_some());
        values::text(input, LEAVES, &mut |leaves, errors| {
            names(leaves).try_for_each(|name| {
                // Near a `reload_as`, a leaf that is gone gives way to a first child.
                if !is_old && schema.find(name).is_none() && may_forget() {
                    return Ok(());
                }
                let leaf = values::state_named(schema, name, errors)?;
                if leaf == parent || !schema.holds(parent, leaf) {
                    refuse!(errors, "`{name}` is not inside `{}`", schema.name(parent));
                }
                path::add_state(schema, &mut named, leaf, errors)
            })
        })?;
        // The lanes that none of the leaves is in were vacant, and so hold the first id.
        for inner in &schema.states[parent..=last_inside] {
            if let Some(slot) = schema.history_slot(parent, inner.lane) {
                input.store().remember(slot, 0);
            }
        }
        let parents = if is_old { &named } else { &Set::default() };
        for id in path::complete(schema, Some(parent), [&named, parents], input)?.iter() {
            let state = &schema.states[id];
            if let Some(slot) = schema
                .history_slot(parent, state.lane)
                .filter(|_| state.is_leaf())
            {
                input.store().remember(slot, id);
            }
        }
        self.named.insert(parent);
        self.has_run("history");
        Ok(())
    }

    /// A parent that is unknown has been removed, or else renamed without an alias.
    fn forget(&mut self, parent: Option<usize>, leaves: &str, errors: &mut Errors) -> Read {
        let schema = self.schema;
        for leaf in names(leaves).filter_map(|name| schema.find(name)) {
            if parent == Some(leaf) {
                refuse!(errors, "`{0}` is not inside `{0}`", schema.name(leaf));
            }
            for outer in schema.outwards(leaf).skip(1).filter(|_| parent.is_none()) {
                if schema.states[outer].history.is_some() {
                    self.may_be_renamed.insert(outer);
                }
            }
        }
        Ok(())
    }

    /// A parent around a remembered leaf is active, or has been left and is remembered itself.
    /// If the save doesn't know it at all, it goes there by another name.
    pub(super) fn check_renamed_parents(&self, input: &mut dyn Input) -> Read {
        let unnamed = (self.may_be_renamed.iter()).find(|parent| !self.named.contains(*parent));
        if let Some(parent) = unnamed {
            let (machine, parent) = (self.schema.machine, self.schema.name(parent));
            refuse!(
                input,
                "history: unknown state for `{machine}`; if it is now `{parent}`, give that state its old name as an alias"
            );
        }
        Ok(())
    }

    /// The time of a state that `fsm.since` no longer asks about is dropped.
    pub(super) fn since_left(&mut self, input: &mut dyn Input) -> Read {
        let schema = self.schema;
        let mut states = Set::default();
        values::map(
            input,
            "a map from states to times",
            &mut |name, errors| state_if_known(schema, name, &mut states, errors),
            &mut |state, input| {
                let time = self.time(input)?;
                if let Some(slot) = state.and_then(|state| schema.states[state].since) {
                    self.has_run("states that have been left");
                    input.store().set_since(slot, time);
                }
                Ok(())
            },
        )
    }
}
