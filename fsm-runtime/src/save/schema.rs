//! A machine's states, and where it keeps what belongs to each, as constant data.
//!
//! A state is its position in declaration order, and `None` in place of a parent is the top level.

use core::ops::RangeInclusive;

use super::names::{FieldName, RowCodes};
use super::set::Set;

pub struct Schema {
    pub machine: &'static str,
    pub states: &'static [State],
    /// Whether the states of the top level are regions.
    pub has_regions: bool,
    /// The names that states had in earlier saves.
    pub aliases: &'static [(&'static str, usize)],
    pub rows: &'static [Row],
}

/// Each `Option<usize>` below the parent is a slot or a bit of the machine, if the state has one.
pub struct State {
    pub name: &'static str,
    pub parent: Option<usize>,
    /// How many states lie inside it, at any depth.
    pub inside: usize,
    pub has_regions: bool,
    /// The lane of its first leaf.
    pub lane: usize,
    /// A parent's slot among the parents. With regions, a leaf's is that of its lane.
    pub data: Option<usize>,
    pub clock: Option<usize>,
    pub finished: Option<usize>,
    pub finished_ahead: Option<usize>,
    pub since: Option<usize>,
    /// The slot that remembers its first lane. Those of its other lanes follow.
    pub history: Option<usize>,
    pub script: Option<&'static Script>,
    /// Those that are saved or loaded.
    pub fields: &'static [Field],
    /// The names that the fields are loaded by.
    pub field_names: &'static [&'static str],
    pub denies_unknown_fields: bool,
    /// The state in its `reload_as`.
    pub reload_as: Option<usize>,
}

pub struct Field {
    /// Its place in the draft, which fields of one type in different states share.
    pub cell: usize,
    pub has_default: bool,
    /// `None` with `skip_serializing`.
    pub written_as: Option<FieldName>,
    /// `false` with `skip_deserializing`.
    pub is_read: bool,
    pub is_flattened: bool,
    /// Its default is that of `serde(default)`, which also stands for a value that was skipped.
    pub has_serde_default: bool,
    /// It has `deserialize_with`.
    pub has_own_reader: bool,
    pub aliases: &'static [&'static str],
}

/// A polled row with a trigger, and the bits and times that it keeps while its own state is active.
pub struct Row {
    /// What a save calls it.
    pub key: &'static str,
    pub codes: RowCodes,
    /// What versions 1 and 2 called it.
    pub old_key: &'static str,
    /// Its own state, or for `_` and `!A` the leaves among these.
    pub states: &'static [RangeInclusive<usize>],
    pub is_for_leaves: bool,
    pub fired: Option<usize>,
    pub held: Option<usize>,
    /// Of `after once`, as is the next.
    pub drawn: Option<usize>,
    pub length: Option<usize>,
    pub seen: Option<usize>,
    /// Of `if .. for`, as is the next.
    pub running: Option<usize>,
    pub stretch: Option<usize>,
}

pub struct Script {
    pub slot: usize,
    pub timer: Option<usize>,
    pub length: Option<usize>,
    pub updated: Option<usize>,
    /// The slot of the outermost loop's counter. Those of the loops inside it follow.
    pub first_counter: usize,
    pub waits: &'static [Wait],
}

pub struct Wait {
    /// With its `'`.
    pub label: Option<&'static str>,
    /// A hash of the script up to the end of this wait, without its numbers.
    pub text: u32,
    /// A hash of the label, if it has one, with the kind of wait and the loops around it.
    pub setting: u32,
    pub keeps_length: bool,
    /// How many `for` loops it stands in.
    pub loops: usize,
}

impl State {
    /// A leaf of the top level that has nothing.
    pub const BARE: Self = Self {
        name: "",
        parent: None,
        inside: 0,
        has_regions: false,
        lane: 0,
        data: None,
        clock: None,
        finished: None,
        finished_ahead: None,
        since: None,
        history: None,
        script: None,
        fields: &[],
        field_names: &[],
        denies_unknown_fields: false,
        reload_as: None,
    };

    pub(super) fn is_leaf(&self) -> bool {
        self.inside == 0
    }

    /// The position of the field that is loaded by this name.
    pub(super) fn find_field(&self, name: &str) -> Option<usize> {
        let mut fields = self.fields.iter().zip(self.field_names);
        fields.position(|(field, own)| *own == name || field.aliases.contains(&name))
    }

    /// The same for the hash of a name. As by position, a field is found by the name that it is
    /// written with, even if it is read by another.
    pub(super) fn find_coded_field(&self, code: u32) -> Option<usize> {
        let fits = |name: &&str| super::names::code(name.as_bytes()) == code;
        let is_written = |field: &Field| field.written_as.is_some_and(|name| name.code == code);
        self.fields.iter().position(is_written).or_else(|| {
            let mut fields = self.fields.iter().zip(self.field_names);
            fields.position(|(field, own)| fits(own) || field.aliases.iter().any(fits))
        })
    }
}

impl Field {
    /// One without serde attributes.
    pub const fn plain(name: &'static str, cell: usize, has_default: bool) -> Self {
        Self {
            cell,
            has_default,
            written_as: Some(FieldName::new(name)),
            is_read: true,
            is_flattened: false,
            has_serde_default: false,
            has_own_reader: false,
            aliases: &[],
        }
    }

    /// A binary save leaves out what won't be read, since it may have no way to skip it.
    pub(super) fn name_in_save(&self, is_binary: bool) -> Option<FieldName> {
        self.written_as.filter(|_| self.is_read || !is_binary)
    }
}

impl Row {
    /// One that keeps nothing.
    pub const fn named(key: &'static str, old_key: &'static str) -> Self {
        Self {
            key,
            codes: RowCodes::of(key).expect("the macro ends each key in a hash"),
            old_key,
            states: &[],
            is_for_leaves: false,
            fired: None,
            held: None,
            drawn: None,
            length: None,
            seen: None,
            running: None,
            stretch: None,
        }
    }
}

impl Wait {
    /// What a save knows it by.
    pub(super) fn hash(&self) -> u32 {
        self.label.map_or(self.text, |_| self.setting)
    }
}

impl Script {
    /// The wait that a script stands at, if it does.
    pub(super) fn wait_at(&self, at: u16) -> Option<&Wait> {
        self.waits.get(usize::from(at).checked_sub(1)?)
    }

    /// The most `for` loops around any one wait.
    pub(super) fn counters(&self) -> usize {
        (self.waits.iter().map(|wait| wait.loops).max()).unwrap_or(0)
    }
}

impl Schema {
    pub(super) fn name(&self, state: usize) -> &'static str {
        self.states[state].name
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        let by_alias = || self.aliases.iter().find(|(alias, _)| *alias == name);
        let by_name = self.states.iter().position(|state| state.name == name);
        by_name.or_else(|| by_alias().map(|(_, state)| *state))
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub(super) fn holds(&self, outer: usize, inner: usize) -> bool {
        (outer..=outer + self.states[outer].inside).contains(&inner)
    }

    /// The state, then its parents from the inside out.
    pub(super) fn outwards(&self, state: usize) -> impl Iterator<Item = usize> {
        core::iter::successors(Some(state), |state| self.states[*state].parent)
    }

    pub(super) fn has_regions(&self, parent: Option<usize>) -> bool {
        parent.map_or(self.has_regions, |parent| self.states[parent].has_regions)
    }

    fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        let (mut next, end) = match parent {
            Some(parent) => (parent + 1, parent + 1 + self.states[parent].inside),
            None => (0, self.states.len()),
        };
        core::iter::from_fn(move || {
            let child = (next < end).then_some(next)?;
            next += 1 + self.states[child].inside;
            Some(child)
        })
    }

    /// How many of its children are active while it is.
    pub(super) fn active_children(&self, state: usize) -> usize {
        match self.states[state].has_regions {
            true => self.children(Some(state)).count(),
            false => self.states[state].inside.min(1),
        }
    }

    /// The child of `parent` that holds `inner`.
    fn child_towards(&self, parent: Option<usize>, inner: usize) -> Option<usize> {
        (self.outwards(inner)).find(|state| self.states[*state].parent == parent)
    }

    pub(super) fn can_be_active_together(&self, one: usize, other: usize) -> bool {
        let common = self.outwards(one).find(|outer| self.holds(*outer, other));
        common == Some(one) || common == Some(other) || self.has_regions(common)
    }

    /// Visits, in declaration order, the states inside `parent` that these leaves make active.
    pub(super) fn visit_active(
        &self,
        parent: Option<usize>,
        leaf_of_lane: &dyn Fn(usize) -> Option<usize>,
        visit: &mut dyn FnMut(usize),
    ) {
        let mut enter = |child| {
            visit(child);
            self.visit_active(Some(child), leaf_of_lane, visit);
        };
        if self.has_regions(parent) {
            return self.children(parent).for_each(enter);
        }
        let leaf = leaf_of_lane(parent.map_or(0, |parent| self.states[parent].lane));
        if let Some(child) = leaf.and_then(|leaf| self.child_towards(parent, leaf)) {
            enter(child);
        }
    }

    /// Adds to `active` the states inside `parent` that go with those `named`: the parents around
    /// them, and first children where none is named. The error is one of the `parents`, which the
    /// save has with a child, that has none.
    pub(super) fn complete(
        &self,
        parent: Option<usize>,
        [named, parents]: [&Set; 2],
        active: &mut Set,
    ) -> Result<(), usize> {
        let mut enter = |child| {
            active.insert(child);
            self.complete(Some(child), [named, parents], active)
        };
        let mut children = self.children(parent);
        if self.has_regions(parent) {
            return children.try_for_each(enter);
        }
        let Some(first) = children.next() else {
            return Ok(());
        };
        let chosen = (named.iter()).find_map(|inner| self.child_towards(parent, inner));
        match (chosen, parent) {
            (None, Some(parent)) if parents.contains(parent) => Err(parent),
            _ => enter(chosen.unwrap_or(first)),
        }
    }

    /// The slot in which `parent` remembers the leaf of this lane.
    pub(super) fn history_slot(&self, parent: usize, lane: usize) -> Option<usize> {
        let parent = &self.states[parent];
        Some(parent.history? + lane - parent.lane)
    }

    /// The innermost state with a `reload_as` that holds this one, and its target.
    pub(super) fn rescuer(&self, state: usize) -> Option<(usize, usize)> {
        (self.outwards(state)).find_map(|outer| Some((outer, self.states[outer].reload_as?)))
    }

    /// The state, or the leaf that its first children lead to.
    pub(super) fn first_leaf(&self, state: usize) -> usize {
        (state..)
            .find(|inner| self.states[*inner].is_leaf())
            .unwrap_or(state)
    }

    pub(super) fn rows_of(
        &self,
        state: usize,
    ) -> impl Iterator<Item = &'static Row> + Clone + use<> {
        let is_leaf = self.states[state].is_leaf();
        self.rows.iter().filter(move |row| {
            (is_leaf || !row.is_for_leaves) && row.states.iter().any(|run| run.contains(&state))
        })
    }
}
