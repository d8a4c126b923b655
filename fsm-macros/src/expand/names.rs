//! The names and types that generated code refers to.

use std::collections::HashSet;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::Generator;
use crate::model::{Machine, StateId};
use crate::syntax::{self, Code, Time};

pub struct Names {
    pub machine: Ident,
    pub state: Ident,
    pub id: Ident,
    pub event: Ident,
    /// The hidden enum of the parents, with their fields.
    pub parent: Ident,
    /// Whether the id type is the state enum under another name.
    pub id_is_state: bool,
    /// For each state, its part in the names of methods.
    stems: Vec<String>,
    /// Where the machine's name is written.
    declared_at: Span,
}

impl Names {
    pub fn new(machine: &Machine) -> Self {
        let syntax = machine.syntax;
        let prefix = syntax.name.map_or("", |name| name.text);
        let own_name = syntax
            .name
            .map_or_else(|| format_ident!("Machine"), |name| name.generated());
        let declared_at = syntax
            .name
            .map_or_else(Span::call_site, |name| name.token.span());
        let is_plain = |state: &crate::model::State| state.is_leaf() && state.fields.is_empty();
        Self {
            machine: own_name,
            state: format_ident!("{prefix}State"),
            id: format_ident!("{prefix}StateId"),
            event: format_ident!("{prefix}Event"),
            parent: format_ident!("__{prefix}Parent"),
            id_is_state: machine.tree.states.iter().all(is_plain)
                && syntax.states_attrs.options.skipped_derives.is_empty(),
            stems: stems(machine),
            declared_at,
        }
    }

    /// A type's name as its declaration needs it, for go-to-definition to land on the `machine` line.
    pub fn declared(&self, name: &Ident) -> Ident {
        let mut name = name.clone();
        name.set_span(self.declared_at);
        name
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

fn stems(machine: &Machine) -> Vec<String> {
    let mut taken = HashSet::new();
    let stem = |(id, state): (StateId, &crate::model::State)| {
        let mut stem = String::new();
        for letter in state.name.text.chars() {
            if letter.is_uppercase() && !stem.is_empty() && !stem.ends_with('_') {
                stem.push('_');
            }
            stem.extend(letter.to_lowercase());
        }
        while !taken.insert(stem.clone()) {
            stem = format!("{stem}_{id}");
        }
        stem
    };
    machine.tree.states.iter().enumerate().map(stem).collect()
}

impl Generator<'_> {
    /// A state's name, for mentions that the user didn't write.
    pub(super) fn variant(&self, state: StateId) -> Ident {
        self.tree[state].name.generated()
    }

    /// The id type by its own name. A glob can't look through an alias, and a variant takes longer to find through one.
    pub(super) fn unaliased_id(&self) -> &Ident {
        if self.names.id_is_state {
            &self.names.state
        } else {
            &self.names.id
        }
    }

    pub(super) fn id_path(&self, state: StateId) -> TokenStream {
        let (id, variant) = (&self.names.id, self.variant(state));
        quote!(#id::#variant)
    }

    /// The id of the state in the variable `state`, which is a reference or not as `is_reference` says.
    pub(super) fn id_of(&self, state: TokenStream, is_reference: bool) -> TokenStream {
        match (self.names.id_is_state, is_reference) {
            (true, true) => quote!(*#state),
            (true, false) => state,
            (false, _) => quote!(#state.id()),
        }
    }

    pub(super) fn field_type(&self, ty: Code) -> TokenStream {
        match ty {
            [] => unknown_type(self.machine.syntax).into_token_stream(),
            _ => crate::rust::token::stream(ty),
        }
    }

    pub(super) fn time_type(&self) -> TokenStream {
        match self.layout.time {
            Time::F32 => quote!(f32),
            Time::F64 => quote!(f64),
            Time::U32 => quote!(u32),
            Time::U64 => quote!(u64),
            Time::Duration => quote!(::core::time::Duration),
        }
    }

    pub(super) fn zero_time(&self) -> TokenStream {
        match self.layout.time {
            Time::F32 | Time::F64 => quote!(0.0),
            Time::U32 | Time::U64 => quote!(0),
            Time::Duration => quote!(::core::time::Duration::ZERO),
        }
    }

    /// What a row names, apart from what it does to the stack.
    pub(super) fn target_type(&self) -> TokenStream {
        let Names {
            state, id, parent, ..
        } = &self.names;
        let private = &self.private;
        match (self.tree.is_nested(), self.layout.history.is_empty()) {
            (false, _) => quote!(#state),
            (true, true) => quote!(#private::Target<#state, #parent, ::core::convert::Infallible>),
            (true, false) => quote!(#private::Target<#state, #parent, #id>),
        }
    }

    /// What `handle_event` returns and `apply` takes.
    pub(super) fn next_type(&self) -> TokenStream {
        let (private, target) = (&self.private, self.target_type());
        match self.layout.stack {
            Some(_) => quote!(#private::StackOp<#target>),
            None => target,
        }
    }

    /// What is kept with a deferred event to tell when it expires.
    pub(super) fn expiry_type(&self) -> TokenStream {
        let (private, time) = (&self.private, self.time_type());
        if self.layout.deferrals_expire {
            quote!(#private::Expiry<#time>)
        } else {
            quote!(())
        }
    }
}
