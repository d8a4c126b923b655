//! The model to Rust, with a file for each generated piece.
//!
//! Tokens made here have the hygiene of the runtime's `macro_rules!` front, so the user's
//! code can't see them. Locals are prefixed all the same, because a `const` would capture them.

mod api;
mod arms;
mod batch;
mod body;
mod code;
mod context;
mod derives;
mod dispatch;
mod editor;
mod enums;
mod graph;
mod hooks;
mod ids;
mod names;
mod parents;
mod paths;
mod poll;
mod routes;
mod row_table;
mod rules;
#[cfg_attr(not(any(feature = "serde", test)), path = "save/absent.rs")]
mod save;
mod serde_attrs;
mod storage;
mod transition;
mod values;

use proc_macro2::TokenStream;
use quote::quote;

pub use self::names::unknown_type;
use crate::model::{Layout, Machine, Tree};

struct Generator<'m> {
    machine: &'m Machine<'m>,
    tree: &'m Tree<'m>,
    layout: &'m Layout,
    names: names::Names,
    context: context::Context,
    /// The runtime crate.
    runtime: TokenStream,
    /// Its hidden module.
    private: TokenStream,
    has_errors: bool,
}

/// All the user's code comes before anything that quotes it as text. An editor completes
/// by expanding twice, with and without a marker at the cursor, and matching up the offsets.
pub fn machine<'m>(
    machine: &'m Machine<'m>,
    runtime: TokenStream,
    has_errors: bool,
) -> TokenStream {
    let generator = Generator {
        machine,
        tree: &machine.tree,
        layout: &machine.layout,
        names: names::Names::new(machine),
        context: context::Context::new(machine.syntax),
        private: quote!(#runtime::__private),
        runtime,
        has_errors,
    };
    let pieces = [
        generator.unresolved_names(),
        generator.enums(),
        generator.dispatcher_and_hooks(),
        generator.rules(),
        generator.storage(),
        generator.saves(),
        generator.api(),
        generator.id_impls(),
        generator.graph(),
    ];
    crate::rust::token::join(pieces)
}

impl Generator<'_> {
    fn dispatcher_and_hooks(&self) -> TokenStream {
        let (machine, lints) = (&self.names.machine, self.impl_lints());
        let methods = [
            self.handle_event(),
            self.hook_methods(),
            self.default_methods(),
            self.parent_methods(),
        ];
        quote! {
            #lints
            impl #machine { #(#methods)* }
        }
    }

    /// For an `impl` whose methods the user may never call, and whose signatures hold their types.
    fn impl_lints(&self) -> TokenStream {
        let privacy = self
            .is_exported()
            .then(|| quote!(, private_bounds, private_interfaces));
        let after_errors = self.has_errors.then(|| quote!(, unused, unexpected_cfgs));
        let users = enums::allows(&self.machine.syntax.attrs);
        quote!(#[allow(dead_code #privacy #after_errors)] #users)
    }

    fn is_exported(&self) -> bool {
        !self.machine.syntax.visibility.is_empty()
    }

    fn visibility(&self) -> TokenStream {
        crate::rust::token::stream(self.machine.syntax.visibility)
    }
}

/// A number without a suffix, as a person would write it.
fn number(value: usize) -> proc_macro2::Literal {
    proc_macro2::Literal::usize_unsuffixed(value)
}
