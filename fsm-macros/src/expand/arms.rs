//! The heads of the match arms that rows become, in `handle_event` and in `poll` alike.

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use super::enums::passed;
use crate::model::{Arm, Leaves, Part, Row, StateId};
use crate::rust::token;

/// `!A` lists the other states up to this many, and tests the leaf in a guard past it.
const MOST_LISTED: usize = 8;

/// Builds the arms of one function, and notes what they need it to declare.
pub struct Arms<'g> {
    pub generator: &'g Generator<'g>,
    binds_fields: bool,
    binds_parents: bool,
    tests_leaf: bool,
}

impl<'g> Arms<'g> {
    pub fn new(generator: &'g Generator<'g>, rows: &[&Row]) -> Self {
        let (mut binds_fields, mut binds_parents) = (false, false);
        for row in rows {
            for part in &row.parts {
                for (owner, _) in &part.fields {
                    binds_fields = true;
                    binds_parents |= !generator.tree[*owner].is_leaf();
                }
            }
        }
        Self {
            generator,
            binds_fields,
            binds_parents,
            tests_leaf: false,
        }
    }

    pub fn scrutinee(&self) -> TokenStream {
        match (self.binds_fields, self.binds_parents) {
            (_, true) => quote!((&mut self.state, &mut self.parents)),
            (true, _) => quote!(&mut self.state),
            _ => quote!(&self.state),
        }
    }

    /// Goes before the `match`, which keeps the state borrowed.
    pub fn prelude(&self) -> Option<TokenStream> {
        self.tests_leaf.then(|| quote!(let __leaf = self.id();))
    }

    pub fn leaf_is(&mut self, leaves: &Leaves) -> TokenStream {
        self.tests_leaf = true;
        let ids = self.generator.ids_pattern(leaves);
        quote!(::core::matches!(__leaf, #ids))
    }

    pub fn attrs(&self, row: &Row) -> TokenStream {
        let only_for_editor = (!row.compiles).then(super::editor::only);
        let passed = passed(&row.syntax.attrs, |_| true);
        let pairs = (self.binds_parents && row.parts.len() > 1)
            .then(|| quote!(#[allow(clippy::unnested_or_patterns)]));
        quote!(#only_for_editor #pairs #passed)
    }

    /// The pattern for the source, and any test that must join it in the guard.
    pub fn source(&mut self, row: &Row, arm: &Arm) -> (TokenStream, Vec<TokenStream>) {
        if let [(part, leaves)] = &arm.cases[..] {
            let others = self.generator.tree.all_leaves().without(leaves);
            let is_any = row.parts[*part].state.is_none();
            if is_any && others.is_empty() {
                return (quote!(_), Vec::new());
            }
            if is_any && leaves.len() > MOST_LISTED.max(others.len()) {
                let is_excluded = self.leaf_is(&others);
                return (quote!(_), vec![quote!(!#is_excluded)]);
            }
        }
        let cases = arm
            .cases
            .iter()
            .map(|(part, leaves)| self.case(&row.parts[*part], leaves));
        (quote!(#(#cases)|*), Vec::new())
    }

    fn case(&self, part: &Part, leaves: &Leaves) -> TokenStream {
        let Generator { tree, names, .. } = self.generator;
        let fields_of = |state: StateId| {
            let own = part.fields.iter().filter(|(owner, _)| *owner == state);
            let own: Vec<_> = own.map(|(_, field)| token::stream(field.tokens)).collect();
            (!own.is_empty()).then(|| quote!(#(#own,)* ..))
        };
        let leaf = match part
            .state
            .filter(|state| tree[*state].is_leaf())
            .zip(part.syntax.state)
        {
            Some((leaf, written)) => {
                let any_fields = || (!tree[leaf].fields.is_empty()).then(|| quote!(..));
                let fields = fields_of(leaf)
                    .or_else(any_fields)
                    .map(|fields| quote!({ #fields }));
                let state = &names.state;
                quote!(#state::#written #fields)
            }
            None => {
                let patterns = tree
                    .states_of(leaves)
                    .map(|leaf| self.generator.leaf_pattern(leaf));
                quote!(#(#patterns)|*)
            }
        };
        if !self.binds_parents {
            return leaf;
        }
        let mut parents = Vec::new();
        if let Some(source) = part.state {
            for state in tree
                .outwards(source)
                .filter(|state| !tree[*state].is_leaf())
            {
                if let Some(fields) = fields_of(state) {
                    parents.push((state, fields));
                }
            }
        }
        let parents = if parents.is_empty() {
            quote!(_)
        } else {
            self.generator.parents_pattern(&parents)
        };
        quote!((#leaf, #parents))
    }

    /// `if` with the generator's tests and then the user's guard, or nothing if there is neither.
    pub fn guard(
        &self,
        row: &Row,
        arm: &Arm,
        mut tests: Vec<TokenStream>,
        last: Option<TokenStream>,
    ) -> Option<TokenStream> {
        if let Some(guard) = row.syntax.guard {
            let guard = token::unwrap_fragment(guard);
            let code = self.generator.head_code(guard, row, arm);
            let is_joined = !tests.is_empty() || last.is_some();
            let is_wrapped = is_joined && !crate::rust::has_let(guard);
            let wrapped = super::code::parenthesised(guard, code.clone());
            tests.push(if is_wrapped { quote!(#wrapped) } else { code });
        }
        tests.extend(last);
        (!tests.is_empty()).then(|| quote!(if #(#tests)&&*))
    }
}

/// `=>` where the user's is, so that an unfinished guard is reported there.
pub fn arrow(row: &Row) -> TokenStream {
    quote::quote_spanned!(super::code::near(row.syntax.arrow.first())=> =>)
}
