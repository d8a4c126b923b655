//! The names that generated code gives to things.

use std::collections::HashSet;

use proc_macro2::{Ident, Span};
use quote::format_ident;

use crate::model::{Machine, State, StateId};
use crate::rust::text::snake_case;
use crate::syntax;

pub struct Names {
    pub machine: Ident,
    pub state: Ident,
    pub id: Ident,
    pub event: Ident,
    /// The hidden enum of the parents that have fields.
    pub parent: Ident,
    /// The hidden enum of the targets.
    pub target: Ident,
    /// Whether the id type is the state enum under another name.
    pub id_is_state: bool,
    /// For each state, its part in the names of methods.
    stems: Vec<String>,
    /// Where the machine's name is written.
    declared_at: Span,
}

impl Names {
    pub fn new(machine: &Machine) -> Self {
        let (name, states) = (machine.syntax.name, &machine.tree.states);
        let prefix = name.map_or("", |name| name.text);
        let is_plain = |state: &State| state.is_leaf() && state.fields.is_empty();
        let mut taken = HashSet::new();
        let stem = |(id, state): (StateId, &State)| {
            let mut stem = snake_case(state.name.text);
            while !taken.insert(stem.clone()) {
                stem = format!("{stem}_{id}");
            }
            stem
        };
        Self {
            machine: name.map_or_else(|| format_ident!("Machine"), |name| name.generated()),
            state: format_ident!("{prefix}State"),
            id: format_ident!("{prefix}StateId"),
            event: format_ident!("{prefix}Event"),
            parent: format_ident!("__{prefix}Parent"),
            target: format_ident!("__{prefix}Next"),
            id_is_state: states.iter().all(is_plain)
                && (machine.syntax.states_attrs.options.skipped_derives).is_empty(),
            stems: states.iter().enumerate().map(stem).collect(),
            declared_at: name.map_or_else(Span::call_site, |name| name.token.span()),
        }
    }

    /// A type's name as its declaration needs it, for go-to-definition to land on the `machine` line.
    pub fn declared(&self, name: &Ident) -> Ident {
        let mut name = name.clone();
        name.set_span(self.declared_at);
        name
    }

    /// The id type by its own name. A glob can't look through an alias, and a variant takes longer to find through one.
    pub fn unaliased_id(&self) -> &Ident {
        match self.id_is_state {
            true => &self.state,
            false => &self.id,
        }
    }

    pub fn stem(&self, state: StateId) -> &str {
        &self.stems[state]
    }

    /// A private method for one state, such as `__enter_wall_slide`.
    pub fn method(&self, purpose: &str, state: StateId) -> Ident {
        format_ident!("__{purpose}_{}", self.stems[state])
    }

    pub fn default_method(&self, state: StateId, field: &str) -> Ident {
        format_ident!("__default_{}_dot_{field}", self.stems[state])
    }
}

/// Stands for a type that couldn't be read, so that the code around it still compiles.
pub fn unknown_type(machine: &syntax::Machine) -> Ident {
    format_ident!("__{}Unknown", machine.name.map_or("", |name| name.text))
}

/// A macro can't see that its module has another unnamed machine, so the compiler's first error must say it.
pub fn clash_of_unnamed(machine: &syntax::Machine) -> Option<proc_macro2::TokenStream> {
    machine.name.is_none().then(|| {
        quote::quote! {
            #[allow(dead_code, non_camel_case_types)]
            type __a_second_machine_in_a_module_needs_a_machine_line = ();
        }
    })
}
