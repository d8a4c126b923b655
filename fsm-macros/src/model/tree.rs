//! The states, flattened in declaration order. A flat machine is a tree of one level.

use std::collections::HashMap;
use std::ops::Index;

use super::leaves::Leaves;
use crate::diagnostics::Diagnostics;
use crate::rust::token::Name;
use crate::syntax::{self, Field, Hook, HookKind};

/// An index into [`Tree::states`].
pub type StateId = usize;

/// Where a state's data, clock and marks are kept: a parent's depth, or one past them all for a leaf.
pub type Level = usize;

pub struct State<'a> {
    pub syntax: &'a syntax::State<'a>,
    pub name: Name<'a>,
    pub parent: Option<StateId>,
    /// How many parents are outside it.
    pub depth: usize,
    pub children: Vec<StateId>,
    pub leaves: Leaves,
    /// Its own, without repeats.
    pub fields: Vec<&'a Field<'a>>,
}

impl<'a> State<'a> {
    pub fn is_leaf(&self) -> bool {
        self.children.is_empty()
    }

    pub fn field(&self, name: &str) -> Option<&'a Field<'a>> {
        self.fields
            .iter()
            .copied()
            .find(|field| field.name.text == name)
    }

    pub fn hook(&self, wanted: HookKind) -> Option<&'a Hook<'a>> {
        let mut hooks = self.syntax.hooks.iter();
        hooks.find_map(|(kind, hook)| (*kind == wanted).then_some(hook))
    }
}

#[derive(Default)]
pub struct Tree<'a> {
    pub states: Vec<State<'a>>,
    pub leaves: Vec<StateId>,
    pub leaf_level: Level,
    by_name: HashMap<&'a str, StateId>,
}

impl<'a> Index<StateId> for Tree<'a> {
    type Output = State<'a>;

    fn index(&self, id: StateId) -> &State<'a> {
        &self.states[id]
    }
}

impl<'a> Tree<'a> {
    pub fn new(machine: &'a syntax::Machine<'a>, errors: &mut Diagnostics) -> Self {
        let mut tree = Self::default();
        for state in &machine.states {
            tree.add(state, None, machine, errors);
        }
        tree
    }

    fn add(
        &mut self,
        syntax: &'a syntax::State<'a>,
        parent: Option<StateId>,
        machine: &syntax::Machine,
        errors: &mut Diagnostics,
    ) {
        let (name, id) = (syntax.name, self.states.len());
        if self.by_name.contains_key(name.text) {
            let help =
                "rename or remove one; names are unique across the machine, whatever the nesting";
            errors.error(name, format!("the state `{name}` is declared twice"), help);
            for child in &syntax.children {
                self.add(child, parent, machine, errors);
            }
            return;
        }
        if let Some(meaning) = reserved_meaning(name) {
            errors.error(
                name,
                format!("a state can't be named `{name}`"),
                format!("rename it; `{name}` {meaning}"),
            );
        }
        self.by_name.insert(name.text, id);
        let depth = parent.map_or(0, |parent| self[parent].depth + 1);
        self.leaf_level = self.leaf_level.max(depth);
        if let Some(parent) = parent {
            self.states[parent].children.push(id);
        }
        let fields = distinct_fields(syntax, machine, errors);
        self.states.push(State {
            syntax,
            name,
            parent,
            depth,
            children: Vec::new(),
            leaves: Leaves::default(),
            fields,
        });

        let first_leaf = self.leaves.len();
        for child in &syntax.children {
            self.add(child, Some(id), machine, errors);
        }
        if self[id].is_leaf() {
            self.leaves.push(id);
        }
        self.states[id].leaves = (first_leaf..self.leaves.len()).into();
    }

    pub fn find(&self, name: &str) -> Option<StateId> {
        self.by_name.get(name).copied()
    }

    pub fn is_nested(&self) -> bool {
        self.leaf_level > 0
    }

    pub fn all_leaves(&self) -> Leaves {
        (0..self.leaves.len()).into()
    }

    pub fn states_of<'s>(&'s self, leaves: &'s Leaves) -> impl Iterator<Item = StateId> + 's {
        leaves.iter().map(|leaf| self.leaves[leaf])
    }

    pub fn parents(&self) -> impl Iterator<Item = StateId> + '_ {
        (0..self.states.len()).filter(|id| !self[*id].is_leaf())
    }

    /// The state, then its parents from the inside out.
    pub fn outwards(&self, id: StateId) -> impl Iterator<Item = StateId> + '_ {
        std::iter::successors(Some(id), |id| self[*id].parent)
    }

    pub fn is_inside(&self, inner: StateId, outer: StateId) -> bool {
        self.outwards(inner).skip(1).any(|id| id == outer)
    }

    /// The position of the leaf that entering the state ends in.
    pub fn first_leaf(&self, id: StateId) -> usize {
        self[id].leaves.iter().next().unwrap_or_default()
    }

    pub fn initial_leaf(&self, id: StateId) -> StateId {
        self.leaves[self.first_leaf(id)]
    }

    pub fn level(&self, id: StateId) -> Level {
        if self[id].is_leaf() {
            self.leaf_level
        } else {
            self[id].depth
        }
    }

    /// The state whose field is meant by this name in `id`: the innermost.
    pub fn field_owner(&self, id: StateId, field: &str) -> Option<StateId> {
        self.outwards(id)
            .find(|id| self[*id].field(field).is_some())
    }

    /// Whether the fields that `id` sees are not all known.
    pub fn sees_broken_fields(&self, id: StateId) -> bool {
        self.outwards(id)
            .any(|id| self[id].syntax.has_broken_fields)
    }
}

fn reserved_meaning(name: Name) -> Option<&'static str> {
    match name.token.word()? {
        "pop" | "defer" | "history" | "deep_history" => Some("has a meaning of its own in a row"),
        "ALL" | "r#ALL" => Some("is the array of all the states"),
        _ => None,
    }
}

fn distinct_fields<'a>(
    state: &'a syntax::State<'a>,
    machine: &syntax::Machine,
    errors: &mut Diagnostics,
) -> Vec<&'a Field<'a>> {
    let mut fields: Vec<&Field> = Vec::new();
    for field in &state.fields {
        let name = field.name;
        if fields.iter().any(|earlier| earlier.name.text == name.text) {
            let wrong = format!("`{}` has two fields named `{name}`", state.name);
            errors.error(name, wrong, "rename or remove one");
            continue;
        }
        if name.text == "fsm" {
            errors.error(name, "`fsm` is reserved", "give the field another name");
        } else if machine
            .context
            .as_ref()
            .is_some_and(|context| context.name.text == name.text)
        {
            errors.error(
                name,
                format!("the field `{name}` would hide the context"),
                "rename one of them",
            );
        }
        fields.push(field);
    }
    fields
}
